"""Of namesakes that nothing else parts, prefer the one that is like the site's other records.

A site about silent films means the older "Ben-Hur", and a site about films means no episode.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.decorations import bracketed_year, year_of
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.mapping.records.roles import is_about_standing
from linkcrawl.analysis.mapping.scoring.subjects import Subject

SETTLED = 0.9  # a record this sure shows what the site is about
ERA = 5  # years either way
# A weaker leaning would turn an honest "ambiguous" into a guess.
MIN_RATIO = 8.0
MAX_LEAD = 25.0  # a record that leads by no more than a year's worth still has rivals
# Few sites have a page for one of these, unless the settled records show that this one does.
MINOR_TYPES = frozenset({"tvepisode", "episode", "short", "tvshort", "video", "videogame"})
MINOR = 1 / 12
_SAMPLE = 2_000  # rows that stand for the table

_Kind = str | int


def add_prior_factors(subjects: Sequence[Subject], records: Records) -> None:
    """Lower the odds of each rival that is much less like the settled records than another."""
    contests = [(subject, rivals) for subject in subjects if len(rivals := _rivals(subject)) > 1]
    if not contests:
        return
    settled = {r for s in subjects for r, sure in s.confidences().items() if sure >= SETTLED}
    prior = _priors({record for _, rivals in contests for record in rivals}, settled, records)
    for subject, rivals in contests:
        best = max(rivals, key=prior.__getitem__)
        reason = f"{records.ids[best]} is more like them"
        for record in rivals:
            if (ratio := prior[best] / prior[record]) >= MIN_RATIO:
                subject.factors[record].append(
                    weights.UNLIKE_THE_OTHERS.up_to(-math.log(ratio), reason)
                )


def _rivals(subject: Subject) -> list[int]:
    odds = subject.odds
    least = max(odds.values(), default=0) / MAX_LEAD
    return [record for record in odds if odds[record] >= max(least, 1)]


def _priors(rows: Collection[int], settled: Collection[int], records: Records) -> dict[int, float]:
    """How much more often the settled records are like each row than the table's are."""
    sample = range(0, len(records), len(records) // _SAMPLE + 1)
    seen, usual = (
        Counter(near for row in some for kind in _kinds(row, records) for near in _near(*kind))
        for some in (settled, sample)
    )

    def ratio(header: str, kind: _Kind) -> float:
        minor = is_about_standing(header) and str(kind).lower() in MINOR_TYPES
        # One is added to each count, so that a rare kind says little by its absence.
        expected = usual[header, kind] * len(settled) / len(sample)
        return (MINOR if minor else 1) * (seen[header, kind] + 1) / (expected + 1)

    return {row: math.prod(ratio(*kind) for kind in _kinds(row, records)) for row in rows}


def _kinds(row: int, records: Records) -> Iterator[tuple[str, _Kind]]:
    """By column: a year, the size of a count, or else the value itself."""
    if year := bracketed_year(records.names[row]):
        yield records.column, year
    for header, column in records.context.items():
        cell = column[row]
        yield header, year_of(cell) or (f"{len(cell)} digits" if cell.isdigit() else cell)


def _near(header: str, kind: _Kind) -> list[tuple[str, _Kind]]:
    kinds = range(kind - ERA, kind + ERA + 1) if isinstance(kind, int) else [kind]
    return [(header, each) for each in kinds]
