"""Which name a text holds, and which records that name fits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.names.comparer import CONFLICT, SAME_NAME, Name
from linkcrawl.analysis.mapping.names.people import discount_initials
from linkcrawl.analysis.mapping.names.titles import same_title
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader

RECORDS_PER_NAME = 16  # how many of the index's nearest records the comparer looks at
MAX_TEXT = 300  # longer texts are prose
MIN_ODDS = 0.2  # a record that fits worse is not worth listing
GOOD_FIT = SAME_NAME / 4
_TEXTS_AT_ONCE = 20_000


class Sighting(NamedTuple):
    name: Name
    fits: dict[int, float]  # odds by record
    clarity: float  # from 0 to 1, how surely the text names something


class Recogniser:
    """Reads each text once, and looks texts up in bulk."""

    def __init__(self, catalogue: Catalogue, reader: Reader) -> None:
        self.comparer = catalogue.comparer
        self._read: Callable[[str], Sequence[Name]] = self.comparer.read
        self.frequencies: dict[str, int] = {}
        self._catalogue = catalogue
        self._reader = reader
        self._readings: dict[str, Sequence[Name]] = {}
        self._sightings: dict[str, Sighting | None] = {}
        self._held: dict[int, list[Name]] = {}

    def read(self, text: str) -> Sequence[Name]:
        """The names that a text may hold, going by its shape alone."""
        names = self._readings.get(text)
        if names is None:
            names = tuple(self._read(text)) if len(text) <= MAX_TEXT else ()
            names = self._readings[text] = tuple(name for name in names if name.words)
        return names

    def read_anew(
        self, read: Callable[[str], Sequence[Name]], changes: Callable[[str], bool]
    ) -> None:
        """Find names in this way from now on, and forget the texts that it reads differently."""
        self._read = read
        for text in list(filter(changes, self._readings)):
            del self._readings[text]
            self._sightings.pop(text, None)

    def learn(self, texts: Iterable[str], progress: Progress) -> None:
        """Look up these texts, after which `sighting` knows them."""
        new = [t for t in dict.fromkeys(texts) if t not in self._sightings and self.read(t)]
        # A cluster indexes the records anew for each request, so it gets all the texts in one.
        size = max(len(new), 1) if self._reader.workers > 1 else _TEXTS_AT_ONCE
        for first in range(0, len(new), size):
            progress("Looking up names", first, len(new))
            self._look_up(new[first : first + size])

    def sighting(self, text: str) -> Sighting | None:
        return self._sightings.get(text)

    def good_fits(self, texts: Iterable[str], progress: Progress) -> dict[str, tuple[int, int]]:
        """For each text that fits a record well: the record, and how many words name it."""
        self.learn(texts := list(texts), progress)
        return {
            text: (max(found.fits, key=found.fits.__getitem__), len(found.name.words))
            for text in texts
            if (found := self.sighting(text)) and max(found.fits.values(), default=0) >= GOOD_FIT
        }

    def held(self, record: int) -> list[Name]:
        """The spellings of a record that some sighting fits."""
        if record not in self._held:
            (names,) = self._catalogue.names_of([record])
            self._held[record] = self._parse(names)
        return self._held[record]

    def odds(self, name: Name, record: int) -> float:
        """The odds of a record's best spelling; `CONFLICT` if one that conflicts says more."""
        return self._best(name, self.held(record))

    def _best(self, name: Name, spellings: list[Name]) -> float:
        odds = [self.comparer.odds(name, held, self.frequencies) * held.trust for held in spellings]
        if not any(odds):
            return 0.0
        if self.comparer.kind == "person" and len(spellings) > 1:
            odds = discount_initials(name, spellings, odds)
        best = max(odds)
        if min(odds) >= 0:
            return best * name.trust
        # "Dana Okoro", also known as "Dana L. Okoro", is not "Dana F. Okoro".
        longest = max(
            (len(s.words) for s, o in zip(spellings, odds, strict=True) if o > 0), default=0
        )
        return best * name.trust if longest >= len(name.words) else CONFLICT

    def _look_up(self, texts: list[str]) -> None:
        names = {name for text in texts for name in self.read(text)}
        queries = {name: self.comparer.queries(name) for name in names}
        asked = list({query for some in queries.values() for query in some})
        words = list({word for name in names for word in name.words} - self.frequencies.keys())
        found = self._catalogue.find(asked, RECORDS_PER_NAME, words=words, reader=self._reader)
        self.frequencies |= found.frequencies
        near = dict(zip(asked, found.records, strict=True))
        rows = list({row for some in found.records for row in some})
        spellings = dict(zip(rows, self._catalogue.names_of(rows), strict=True))

        @cache
        def fits(name: Name) -> dict[int, float]:
            odds = {}
            for row in sorted({row for query in queries[name] for row in near[query]}):
                held = self._held.get(row) or self._parse(spellings[row])
                if (value := self._best(name, held)) >= MIN_ODDS:
                    odds[row], self._held[row] = value, held
            return odds

        for text in texts:
            self._sightings[text] = self._choose(self.read(text), fits)

    def _choose(
        self, names: Sequence[Name], fits_of: Callable[[Name], dict[int, float]]
    ) -> Sighting | None:
        """The reading that fits a record best, unless a clear name stands before it."""
        best: Sighting | None = None
        best_rank = (0.0, 0.0)
        guesses: list[Sighting] = []
        is_title = self.comparer.kind == "title"
        for name in names:
            if is_title and best_rank[0] >= max(GOOD_FIT, same_title(name.words) * name.trust):
                continue  # It could not fit better.
            fits = fits_of(name)
            odds = max(fits.values(), default=0.0)
            shape = self.comparer.clarity(name, self.frequencies)
            clarity = max(shape, min(1.0, odds / (1 + odds) * 1.1))
            rank = (odds if odds >= 1 or best is None else 0.0, clarity)
            if clarity and rank > best_rank:
                best, best_rank = Sighting(name, fits, clarity), rank
            if fits and clarity and is_title:
                guesses.append(Sighting(name, fits, clarity))
            if shape == 1:
                break
        return _pooled(guesses) if guesses and best_rank[0] < GOOD_FIT else best

    def _parse(self, names: list[str]) -> list[Name]:
        return [held for name in names for held in self.comparer.parse(name) if held.words]


def _pooled(guesses: list[Sighting]) -> Sighting:
    """Where no reading fits well, all their records stay in, for a year to choose among."""
    fits: dict[int, float] = {}
    for guess in guesses:
        fits |= {record: max(odds, fits.get(record, 0)) for record, odds in guess.fits.items()}
    return max(guesses, key=lambda guess: max(guess.fits.values()))._replace(fits=fits)
