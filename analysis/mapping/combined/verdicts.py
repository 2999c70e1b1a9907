"""Weigh a dossier: whom is the page about, and which records can that be?"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcrawl.analysis.mapping.combined import addresses, weights
from linkcrawl.analysis.mapping.combined.dossiers import Dossier
from linkcrawl.analysis.mapping.combined.recognition import MIN_ODDS, Recogniser, Sighting
from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence
from linkcrawl.analysis.mapping.names.comparer import CONFLICT, SAME_NAME, Name
from linkcrawl.analysis.mapping.names.person_reading import MERELY_MENTIONED

# Where any words can be a name, a card's other fields ("Tonight", "PG") all look like one.
UNKNOWN_FIELD = 0.5
# A URL has lost the accents and punctuation of a name, so it cannot outbid another spelling.
MAX_URL_ODDS = SAME_NAME / 3
# A spelling prefers a record that it gives this many times the odds of another.
PLAINLY_BETTER = 10
MIN_AUTHORS = 3  # two names may be a student and an adviser


class Clue(NamedTuple):
    evidence: Evidence
    sighting: Sighting


@dataclass(slots=True)
class Subject:
    """One person or thing that a page may be about, in all the spellings that name it."""

    clues: list[Clue]
    odds: dict[int, float] = field(default_factory=dict)  # by record
    support: float = 0.0  # log odds
    in_url: float = 0.0
    belief: float = 0.0  # the probability that the page is about this subject
    context: dict[int, Evidence] = field(default_factory=dict)  # what spoke for each record

    @property
    def name(self) -> Name:
        return self.clues[0].sighting.name

    def resembles(self, other: Subject) -> bool:
        """Whether another page's subject shares a record or a spelling with this one."""
        if not self.odds.keys().isdisjoint(other.odds):
            return True
        mine, theirs = (
            {(words[0], words[-1]) for clue in subject.clues if (words := clue.sighting.name.words)}
            for subject in (self, other)
        )
        return not mine.isdisjoint(theirs)

    def scale(self, record: int, factor: float, reason: str) -> None:
        self.odds[record] *= factor
        self.context.setdefault(record, Evidence("context", reason, NO_PAGE, math.log(factor)))

    def confidences(self) -> dict[int, float]:
        """The probability of each record. The 1 stands for a namesake that the table lacks."""
        total = 1 + sum(self.odds.values())
        return {record: self.belief * odds / total for record, odds in self.odds.items()}


def weigh(dossier: Dossier, recogniser: Recogniser, without: Collection[str]) -> list[Subject]:
    """The subjects that a page may have, the likeliest first.

    A name that fits no record is a subject like any other, so it takes belief from a bystander
    whose name does fit.
    """
    clues = [clue for clue in _clues(dossier, recogniser) if clue.evidence.kind not in without]
    clues.sort(key=lambda clue: (-clue.evidence.weight, clue.evidence.text))
    subjects = _group(clues, recogniser)
    person = recogniser.comparer.kind == "person"
    for subject in subjects:
        subject.odds = _record_odds(subject, clues, recogniser)
        if "url" not in without:
            subject.in_url = max(
                addresses.support(dossier.url, name, person=person, with_host=dossier.apart)
                for name in {clue.sighting.name for clue in subject.clues}
            )
        subject.support = _support(subject)
    total = math.exp(weights.NOBODY) + sum(math.exp(subject.support) for subject in subjects)
    for subject in subjects:
        subject.belief = math.exp(subject.support) / total
    return sorted(subjects, key=lambda subject: -subject.support)


def _clues(dossier: Dossier, recogniser: Recogniser) -> Iterator[Clue]:
    for mention in dossier.mentions:
        sighting = recogniser.sighting(mention.text)
        if sighting and (sighting.fits or mention.kind != "url"):
            yield _clue(mention, sighting)
    for fields, source, weight, kind in dossier.cards:
        crowded = kind == "cards" and _lists_people(fields, recogniser)
        for text in fields:
            if sighting := recogniser.sighting(text):
                if crowded:
                    sighting = sighting._replace(
                        name=sighting.name._replace(purity=MERELY_MENTIONED)
                    )
                unknown = recogniser.comparer.fits_by_chance and not sighting.fits
                scale = UNKNOWN_FIELD if unknown else 1.0
                yield _clue(Evidence(kind, text, source, weight * scale), sighting)
                sureness = scale * sighting.clarity * sighting.name.purity
                weight *= 1 - sureness * (1 - weights.LATER_NAME)


def _lists_people(fields: list[str], recogniser: Recogniser) -> bool:
    """Whether a card opens with a run of names, as the authors of a paper do."""
    run = [recogniser.sighting(text) for text in fields[:MIN_AUTHORS]]
    names = sum(bool(s and s.name.purity == 1 and (s.fits or s.clarity == 1)) for s in run)
    return recogniser.comparer.kind == "person" and names == MIN_AUTHORS


def _clue(mention: Evidence, sighting: Sighting) -> Clue:
    """A name within a sentence counts half: the page may only mention it."""
    scale = sighting.clarity * (1 + sighting.name.purity) / 2
    return Clue(Evidence(*mention[:3], mention.weight * scale), sighting)


def _group(clues: list[Clue], recogniser: Recogniser) -> list[Subject]:
    subjects: list[Subject] = []
    by_text: dict[str, Subject] = {}
    for clue in clues:
        subject = by_text.get(clue.evidence.text) or next(
            (s for s in subjects if _agree(s.clues[0].sighting, clue.sighting, recogniser)), None
        )
        if subject is None:
            subjects.append(subject := Subject([]))
        subject.clues.append(clue)
        by_text[clue.evidence.text] = subject
    return subjects


def _agree(a: Sighting, b: Sighting, recogniser: Recogniser) -> bool:
    if a.name.words == b.name.words or not a.fits.keys().isdisjoint(b.fits):
        return True
    odds, frequencies = recogniser.comparer.odds, recogniser.frequencies
    return odds(a.name, b.name, frequencies) > 0 or odds(b.name, a.name, frequencies) > 0


def _record_odds(
    subject: Subject, all_clues: list[Clue], recogniser: Recogniser
) -> dict[int, float]:
    """Each record's odds by the spelling that fits it best, less what fuller spellings say."""
    own = {clue.evidence.text: clue for clue in reversed(subject.clues)}
    strong = {
        clue.evidence.text: clue
        for clue in reversed(all_clues)
        if clue.evidence.weight >= weights.MIN_VETO_WEIGHT
    }
    spelled_out = any(
        max(fits.values(), default=0) >= SAME_NAME / 2 and not name.cut
        for _, (name, fits, _) in own.values()
    )
    odds = {}
    for record in sorted({record for clue in own.values() for record in clue.sighting.fits}):
        fitting = [clue for clue in own.values() if record in clue.sighting.fits]
        best = max(fitting, key=lambda clue: _fit(clue, record))
        fullest = max(_fullness(c) for c in fitting if 2 * _fit(c, record) > _fit(best, record))
        for text, clue in strong.items():
            if record not in clue.sighting.fits and _fullness(clue) > fullest:
                verdict = recogniser.odds(clue.sighting.name, record)
                if verdict == CONFLICT or (verdict == 0 and text in own):
                    break
        else:
            value = _fit(best, record) * _agreement(subject, best, record) ** 2
            if spelled_out and all(clue.sighting.name.cut for clue in fitting):
                value = min(value, 1.0)
            if value >= MIN_ODDS:
                odds[record] = value
    return odds


def _fit(clue: Clue, record: int) -> float:
    odds = clue.sighting.fits[record]
    return min(odds, MAX_URL_ODDS) if clue.evidence.kind == "url" else odds


def _agreement(subject: Subject, best: Clue, record: int) -> float:
    """The share of the evidence that does not plainly prefer another record.

    A spelling shorter than the record's best one cannot: it just leaves something out.
    """
    total = against = 0.0
    for evidence, (name, fits, _) in subject.clues:
        total += evidence.weight
        outbid = fits.get(record, 0) * PLAINLY_BETTER < max(fits.values(), default=0)
        if outbid and (record not in fits or len(name.words) >= len(best.sighting.name.words)):
            against += evidence.weight
    return 1 - against / total


def _fullness(clue: Clue) -> tuple[int, bool, int, float]:
    name = clue.sighting.name
    return len(name.words), not name.cut, sum(len(w) > 1 for w in name.words), clue.evidence.weight


def _support(subject: Subject) -> float:
    by_kind: dict[str, list[float]] = {"url": [weights.WEIGHTS["url"] * subject.in_url]}
    for clue in subject.clues:
        by_kind.setdefault(clue.evidence.kind, []).append(clue.evidence.weight)
    total = max(by_kind.pop("url"))
    for first, *others in by_kind.values():
        total += first + weights.REPEAT * sum(others[:2])
    return total
