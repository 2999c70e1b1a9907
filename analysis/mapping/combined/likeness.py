"""Of namesakes that nothing else parts, prefer the one that is like the site's other records.

A site about silent films means the older "Ben-Hur", and a site about films means no episode.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from linkcrawl.analysis.mapping.combined.verdicts import Subject
from linkcrawl.analysis.mapping.names.decorations import year_of
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.mapping.records.roles import is_about_standing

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


def prefer_the_like(subjects: Sequence[Subject], records: Records) -> None:
    """Lower the odds of each rival that is much less like the settled records than another."""
    contests = [(subject, rivals) for subject in subjects if len(rivals := _rivals(subject)) > 1]
    if not contests or not records.context:
        return
    settled = {r for s in subjects for r, sure in s.confidences().items() if sure >= SETTLED}
    sample = range(0, len(records), len(records) // _SAMPLE + 1)
    likeness = {record: 1.0 for _, rivals in contests for record in rivals}
    for header, column in records.context.items():
        seen = Counter(kind for row in settled for kind in _kinds_near(column[row]))
        usual = Counter(kind for row in sample for kind in _kinds_near(column[row]))
        for record in likeness:
            kind = _kind(column[record])
            if is_about_standing(header) and column[record].lower() in MINOR_TYPES:
                likeness[record] *= MINOR
            # One is added to each count, so that a rare kind says little by its absence.
            likeness[record] *= (seen[kind] + 1) / (usual[kind] * len(settled) / len(sample) + 1)
    for subject, rivals in contests:
        best = max(rivals, key=likeness.__getitem__)
        for record in rivals:
            if (ratio := likeness[best] / likeness[record]) >= MIN_RATIO:
                subject.odds[record] /= ratio
                subject.scale(best, 1, "the namesake most like the site's other records")


def _rivals(subject: Subject) -> list[int]:
    least = max(subject.odds.values(), default=0) / MAX_LEAD
    return [record for record, odds in subject.odds.items() if odds >= max(least, 1)]


def _kind(cell: str) -> _Kind:
    """A year, the size of a count, or else the value itself."""
    return year_of(cell) or (f"{len(cell)} digits" if cell.isdigit() else cell)


def _kinds_near(cell: str) -> Sequence[_Kind]:
    kind = _kind(cell)
    return range(kind - ERA, kind + ERA + 1) if isinstance(kind, int) else [kind]
