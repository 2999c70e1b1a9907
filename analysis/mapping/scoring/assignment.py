"""Give each record to at most one page."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.findings import Finding
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.verdicts import TIE, finding_of, with_confidence

MIN_CONTENDER = 0.25  # a page less sure of a record does not compete for it
# Of two different kinds of page about one subject, either is a fair answer, so the better keeps
# at least this share of its confidence. Two entries of one list are namesakes, and get no floor.
MIN_SHARE = 0.6
# Among rivals, odds count up to here: a personal page says "Tom" where a report says "Thomas A.".
# Given pages are each the own page of something, so there the closer name wins.
MAX_ODDS = 10.0
_MAX_RIVALS = 20

_Ranked = list[tuple[float, ScoredPage]]


def assign(pages: Iterable[ScoredPage], options: MapOptions, *, given: bool) -> dict[int, Finding]:
    """A finding for every given page, or else for the best page of each subject.

    Pages compete for their best record, by their scores. A page that was torn between namesakes
    then takes the one that is left. O(P log P) for P pages.
    """
    contests: dict[object, list[ScoredPage]] = defaultdict(list)
    findings: dict[int, Finding] = {}
    for page in pages:
        finding = findings[page.node] = finding_of(page, page.candidates(), options.min_confidence)
        contests[_prize(page, finding)].append(page)
    if options.many:
        return findings

    taken: dict[int, ScoredPage] = {}
    contests.pop(None, None)
    for prize, rivals in contests.items():
        ranked = _ranked(rivals, findings, math.inf if given else MAX_ODDS)
        winner = ranked[0][1]
        if isinstance(prize, int):
            _settle(ranked, findings, options.min_confidence)
            if findings[winner.node].status == "matched":
                taken[prize] = winner
        for _, loser in ranked[1:] if not given else ():
            if not _deserves_a_row(loser, winner, among_namesakes=isinstance(prize, frozenset)):
                del findings[loser.node]
    lone = [rivals[0] for rivals in contests.values() if len(rivals) == 1]
    _share_out_namesakes(lone, findings, taken, options.min_confidence, given)
    return findings


def _prize(page: ScoredPage, finding: Finding) -> object:
    """What a page competes for: a record, a set of namesakes, or a name without a record."""
    record, best = finding.candidates[0] if finding.candidates else (None, 0.0)
    if finding.status == "ambiguous":
        return frozenset(row for row, value in finding.candidates if value >= TIE * best)
    if best >= MIN_CONTENDER or finding.status == "matched":
        return record
    return page.subject.name.words if page.subjects else None


def _ranked(rivals: list[ScoredPage], findings: Mapping[int, Finding], max_odds: float) -> _Ranked:
    """The rivals after their scores, the best first."""
    leaders = [
        p for p in sorted(rivals, key=lambda p: (-p.score, p.url))[:_MAX_RIVALS] if p.eligible
    ]

    def score(page: ScoredPage) -> float:
        above = (other.url for other in leaders if other is not page.profile)
        is_sub_page = any(url_clues.is_beneath(page.url, url) for url in above)
        own = page.score + weights.SUB_PAGE.weight * is_sub_page
        if not (candidates := findings[page.node].candidates):
            return own
        record, confidence = candidates[0]
        return own + math.log(confidence * min(page.subject_of(record).odds[record], max_odds))

    scored = [(score(page), page) for page in rivals]
    return sorted(scored, key=lambda pair: (-pair[0], len(pair[1].url), pair[1].url))


def _settle(ranked: _Ranked, findings: Mapping[int, Finding], min_confidence: float) -> None:
    """Share one record's confidence among the pages that want it."""
    top, winner = ranked[0]
    odds = [math.exp(score - top) for score, _ in ranked]
    peers = sum(o for o, (_, page) in zip(odds, ranked, strict=True) if _are_peers(page, winner))
    share = min(max(1 / sum(odds), MIN_SHARE), 1 / (1 + peers))
    for position, (_, page) in enumerate(ranked if len(ranked) > 1 else ()):
        finding, other = findings[page.node], ranked[0 if position else 1][1]
        confidence = finding.candidates[0][1] * share * odds[position]
        with_confidence(finding, confidence, "other pages", f"{other.url} names it too")
        if peers >= TIE and (position == 0 or _are_peers(page, winner)):
            finding.status, finding.reason = "ambiguous", f"{other.url} fits it as well"
        elif position:
            finding.status, finding.reason = "none", f"its record went to {winner.url}"
        elif finding.status == "matched" and confidence < min_confidence:
            finding.status, finding.reason = "none", "other pages may be the record's own"


def _deserves_a_row(loser: ScoredPage, winner: ScoredPage, among_namesakes: bool) -> bool:
    """One namesake's profile may lead on to a site where the other's does not."""
    entries = loser.profile or loser, winner.profile or winner
    return _are_peers(loser, winner) or (among_namesakes and _are_peers(*entries))


def _are_peers(a: ScoredPage, b: ScoredPage) -> bool:
    """Whether two pages are entries of one list, or the sites of such entries."""
    if a is b or not (a.eligible and b.eligible):
        return False
    if a.profile and b.profile:
        return a.profile is not b.profile
    if url_clues.shape(a.url) != url_clues.shape(b.url):
        return False
    mine, theirs = (
        {(link.source, link.place.path, link.anchor.text) for link in page.evidence.links}
        for page in (a, b)
    )
    return not mine.isdisjoint(theirs)


def _share_out_namesakes(
    pages: Sequence[ScoredPage],
    findings: dict[int, Finding],
    taken: dict[int, ScoredPage],
    min_confidence: float,
    given: bool,
) -> None:
    """An ambiguous page that has no rival takes the namesake that pages of its kind have left."""
    for page in (page for page in pages if findings[page.node].status == "ambiguous"):
        before = dict(findings[page.node].candidates)
        shape = url_clues.shape(page.url)
        gone = {
            r for r in before if r in taken and (given or url_clues.shape(taken[r].url) == shape)
        }
        left = [(row, value) for row, value in before.items() if row not in gone]
        if gone and left and left[0][0] not in taken:
            # It may yet be a second page of a record that is taken.
            scale = 1 / (1 - sum(before[row] for row in sorted(gone)) * (1 - MIN_CONTENDER))
            scaled = [(row, value * scale) for row, value in left]
            findings[page.node] = finding = finding_of(page, scaled, min_confidence)
            if finding.status == "matched":
                taken[left[0][0]] = page
