"""Give each record to at most one page, and each page its status."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.claims import SUB_PAGE, Claim
from linkcrawl.analysis.mapping.combined.weights import WEIGHTS
from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.options import MapOptions

# A runner-up this close to the best record makes a page ambiguous, whatever the threshold.
TIE = 0.6
MIN_LISTED = 0.02  # a less likely record is not shown as a candidate
MIN_CONTENDER = 0.25  # a page less sure of a record does not compete for it
# Of two different kinds of page about one subject, either is a fair answer, so the better keeps
# at least this share of its confidence. Two entries of one list are namesakes, and get no floor.
MIN_SHARE = 0.6
# Among rivals, odds count up to here: a personal page says "Tom" where a report says "Thomas A.".
GOOD_FIT = 10.0
_MAX_RIVALS = 20


def assign(claims: Iterable[Claim], options: MapOptions, *, given: bool) -> dict[int, Finding]:
    """A finding for every given page, or else for the best page of each subject.

    Pages compete for their best record, by the points of their claims. A given page that was
    torn between namesakes then takes the one that is left. O(P log P) for P pages.
    """
    contests: dict[object, list[Claim]] = defaultdict(list)
    findings: dict[int, Finding] = {}
    for claim in claims:
        finding = findings[claim.dossier.node] = _finding(claim, claim.candidates(), options)
        contests[_prize(claim, finding)].append(claim)
    if options.many:
        return findings

    taken: dict[int, str] = {}
    for prize, rivals in contests.items():
        if prize is None:
            continue
        ranked = _ranked(rivals, findings)
        winner = ranked[0][1]
        if isinstance(prize, int):
            _settle(ranked, findings, options)
            if findings[winner.dossier.node].status == "matched":
                taken[prize] = winner.dossier.url
        for _, loser in ranked[1:] if not given else ():
            # One namesake's profile may lead on to a site where the other's does not.
            entries = loser.entry or loser, winner.entry or winner
            namesake = isinstance(prize, frozenset) and _are_peers(*entries)
            if not (namesake or _are_peers(loser, winner)):
                del findings[loser.dossier.node]
    if given:
        _share_out_namesakes(contests.values(), findings, taken, options)
    return findings


def _prize(claim: Claim, finding: Finding) -> object:
    """What a page competes for: a record, a set of namesakes, or a name without a record."""
    if finding.status == "ambiguous":
        best = finding.candidates[0][1]
        return frozenset(row for row, value in finding.candidates if value >= TIE * best)
    if (
        finding.candidates and finding.candidates[0][1] >= MIN_CONTENDER
    ) or finding.status == "matched":
        return finding.candidates[0][0]
    return claim.subjects[0].name.words if claim.subjects else None


def _ranked(rivals: list[Claim], findings: Mapping[int, Finding]) -> list[tuple[float, Claim]]:
    """The rivals after their points, the best first."""
    leaders = sorted(rivals, key=lambda claim: -claim.points)[:_MAX_RIVALS]
    ranked = []
    for claim in rivals:
        url, candidates = claim.dossier.url, findings[claim.dossier.node].candidates
        points = claim.points
        if candidates:
            record, confidence = candidates[0]
            fit = max(subject.odds.get(record, 0) for subject in claim.subjects)
            points += math.log(confidence * min(fit, GOOD_FIT))
        if any(
            addresses.is_beneath(url, other.dossier.url)
            for other in leaders
            if other.eligible and other.dossier.node != claim.profile
        ):
            points += SUB_PAGE
        ranked.append((points, claim))
    return sorted(
        ranked, key=lambda pair: (-pair[0], len(pair[1].dossier.url), pair[1].dossier.url)
    )


def _settle(
    ranked: Sequence[tuple[float, Claim]], findings: Mapping[int, Finding], options: MapOptions
) -> None:
    """Share one record's confidence among the pages that want it."""
    top, winner = ranked[0]
    odds = [math.exp(points - top) for points, _ in ranked]
    peers = sum(o for o, (_, claim) in zip(odds, ranked, strict=True) if _are_peers(claim, winner))
    share = min(max(1 / sum(odds), MIN_SHARE), 1 / (1 + peers))
    tied = peers >= TIE
    for position, (_, claim) in enumerate(ranked):
        finding = findings[claim.dossier.node]
        record, confidence = finding.candidates[0]
        finding.candidates[0] = record, confidence * share * odds[position]
        if tied and (position == 0 or _are_peers(claim, winner)):
            other = ranked[0 if position else 1][1]
            finding.status, finding.reason = "ambiguous", f"{other.dossier.url} fits it as well"
        elif position:
            finding.status, finding.reason = "none", f"its record went to {winner.dossier.url}"
        elif finding.status == "matched" and confidence * share < options.min_confidence:
            finding.status, finding.reason = "none", "other pages may be the record's own"


def _are_peers(a: Claim, b: Claim) -> bool:
    """Whether two pages are entries of one list, or the sites of such entries."""
    if a is b or not (a.eligible and b.eligible):
        return False
    if a.profile != NO_PAGE and b.profile != NO_PAGE:
        return a.profile != b.profile
    if addresses.shape(a.dossier.url) != addresses.shape(b.dossier.url):
        return False
    rows = [
        {(link.source, link.place.path, link.anchor.text) for link in claim.dossier.links}
        for claim in (a, b)
    ]
    return not rows[0].isdisjoint(rows[1])


def _share_out_namesakes(
    contests: Iterable[list[Claim]],
    findings: dict[int, Finding],
    taken: dict[int, str],
    options: MapOptions,
) -> None:
    """An ambiguous page that has no rival takes the namesake that other pages have left."""
    for claim, *others in contests:
        finding = findings[claim.dossier.node]
        if finding.status != "ambiguous" or others:
            continue
        left = [(row, value) for row, value in finding.candidates if row not in taken]
        gone = sum(value for row, value in finding.candidates if row in taken)
        if gone and left:
            # It may yet be a second page of a record that is taken.
            left = [(row, value / (1 - gone * (1 - MIN_CONTENDER))) for row, value in left]
            findings[claim.dossier.node] = finding = _finding(claim, left, options)
            if finding.status == "matched":
                taken[left[0][0]] = claim.dossier.url


def _finding(claim: Claim, candidates: list[tuple[int, float]], options: MapOptions) -> Finding:
    best = candidates[0][1] if candidates else 0.0
    # Each of a hundred namesakes is unlikely, and yet a candidate.
    least = min(MIN_LISTED, best * TIE) if sum(c for _, c in candidates) >= MIN_LISTED else 1
    listed = [pair for pair in candidates if pair[1] >= least]
    finding = Finding(candidates=listed, profile=claim.profile, paths=claim.dossier.paths)
    if not claim.subjects:
        finding.reason = "nothing on the page or its links is a name"
        return finding
    record = listed[0][0] if listed else None
    subject = claim.subjects[0]
    if best >= options.min_confidence:
        subject = next((s for s in claim.subjects if record in s.odds), subject)
    finding.evidence = list(dict.fromkeys(clue.evidence for clue in subject.clues))
    if subject.in_url and all(evidence.kind != "url" for evidence in finding.evidence):
        spelled = addresses.slug(claim.dossier.url) or claim.dossier.url
        finding.evidence.append(Evidence("url", spelled, NO_PAGE, WEIGHTS["url"] * subject.in_url))
    if record in subject.context:
        finding.evidence.insert(1, subject.context[record])

    tied = len(listed) > 1 and listed[1][1] >= TIE * best
    likely_one_of_them = len(listed) > 1 and sum(value for _, value in candidates) >= 0.5
    if listed and best >= options.min_confidence and not tied:
        finding.status = "matched"
    elif likely_one_of_them and (tied or listed[1][1] >= MIN_LISTED):
        finding.status, finding.reason = "ambiguous", f"{len(listed)} records fit"
    elif subject.odds:
        finding.reason = "not sure enough"
    else:
        finding.reason = f"no record fits {subject.name.text!r}"
    return finding
