"""A page's status, and the factors that add up to its confidence."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.subjects import Subject
from linkcrawl.analysis.mapping.weights import Factor, log_odds, total

# A runner-up this close to the best record makes a page ambiguous, whatever the threshold.
TIE = 0.6
MIN_LISTED = 0.02  # a less likely record is not shown as a candidate
MIN_DECISIVE = 1.0  # log odds; a factor this strong is named in the row
_NEGLIGIBLE = 0.005
_OF_THE_NAME = (weights.SAME_NAME.name, weights.OTHER_SPELLING.name)
_OF_A_KEY = (weights.OWN_KEY.name, weights.CITED_KEY.name)


def finding_of(
    page: ScoredPage, candidates: Sequence[tuple[int, float]], min_confidence: float
) -> Finding:
    """What the page would get if no other page wanted its record."""
    profile = page.profile.node if page.profile else NO_PAGE
    finding = Finding(candidates=_listed(candidates), profile=profile, paths=page.evidence.paths)
    if not page.subjects:
        finding.reason = "nothing on the page or its links is a name"
        return finding
    record, best = candidates[0] if candidates else (None, 0.0)
    is_sure = record is not None and best >= min_confidence
    subject = page.subject_of(record) if record is not None and is_sure else page.subject
    factors = subject.factors.get(record, []) if record is not None else []
    finding.evidence = _evidence(page, subject, factors)
    if finding.candidates and record is not None:
        finding.factors = list(_factors(page.subject_of(record), record, best))
    finding.status, finding.reason = _status(finding, candidates, subject, is_sure)
    if finding.status == "none" and (against := _strongest_against(factors)):
        finding.reason, finding.ruled_out = f"the name fits, but {against}", record
    return finding


def with_confidence(finding: Finding, confidence: float, rule: str, reason: str) -> None:
    """Change the confidence of the best candidate, and add the factor that accounts for that."""
    record, before = finding.candidates[0]
    finding.candidates[0] = record, confidence
    if abs(change := log_odds(confidence) - log_odds(before)) > _NEGLIGIBLE:
        finding.factors.append(Factor(change, rule, reason))


def _listed(candidates: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
    """Each of a hundred namesakes is unlikely, and yet a candidate."""
    if sum(confidence for _, confidence in candidates) < MIN_LISTED:
        return []
    return [pair for pair in candidates if pair[1] >= min(MIN_LISTED, candidates[0][1] * TIE)]


def _status(
    finding: Finding, candidates: Sequence[tuple[int, float]], subject: Subject, is_sure: bool
) -> tuple[str, str]:
    listed = finding.candidates
    tied = len(listed) > 1 and listed[1][1] >= TIE * listed[0][1]
    likely_one_of_them = len(listed) > 1 and sum(value for _, value in candidates) >= 1 / 2
    if listed and is_sure and not tied:
        return "matched", ""
    if likely_one_of_them and (tied or listed[1][1] >= MIN_LISTED):
        return "ambiguous", f"{len(listed)} records fit"
    return "none", "not sure enough" if subject.factors else f"no record fits {subject.name.text!r}"


def _strongest_against(factors: Sequence[Factor]) -> str:
    """The reason of the fact that costs most, if it alone is decisive."""
    against = (f for f in factors if f.rule not in _OF_THE_NAME and f.reason)
    worst = min(against, default=None)
    decisive = worst and worst.log_odds <= -MIN_DECISIVE and total(factors) < 0
    return worst.reason if worst and decisive else ""


def _evidence(page: ScoredPage, subject: Subject, factors: Sequence[Factor]) -> list[Evidence]:
    """The texts that name the subject, with the facts that speak for or against the record."""
    texts = [Evidence(*mention[:4]) for mention, _ in subject.mentions if mention.kind != "keys"]
    if subject.in_url and all(each.kind != "url" for each in texts):
        spelled = url_clues.slug(page.url) or page.url
        texts.append(Evidence("url", spelled, NO_PAGE, weights.MENTIONS["url"] * subject.in_url))
    facts = [
        Evidence(_kind_of(factor), factor.reason, NO_PAGE, factor.log_odds)
        for factor in sorted(factors, key=lambda factor: -abs(factor.log_odds))
        if factor.rule not in _OF_THE_NAME and factor.reason
        if not -MIN_DECISIVE < factor.log_odds <= 0
    ]
    return list(dict.fromkeys([*texts[:1], *facts, *texts[1:]]))


def _kind_of(factor: Factor) -> str:
    return "against" if factor.log_odds < 0 else "keys" if factor.rule in _OF_A_KEY else "context"


def _factors(subject: Subject, record: int, confidence: float) -> Iterator[Factor]:
    """Those of the record, and then what rival records and rival names take from them."""
    yield from subject.factors[record]
    rivals = [odds for other, odds in subject.odds.items() if other != record]
    lost = -math.log1p(sum(rivals))
    if lost < -_NEGLIGIBLE:
        yield Factor(lost, "other records", f"{len(rivals)} more may fit")
    doubt = log_odds(confidence) - total(subject.factors[record]) - lost
    if abs(doubt) > _NEGLIGIBLE:
        share = f"{subject.probability:.1%}"
        yield Factor(
            doubt, "other subjects", f"it is {share} sure that the page is about this name"
        )
