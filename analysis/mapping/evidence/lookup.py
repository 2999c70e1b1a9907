"""Which name a text holds, and which records that name fits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from linkcrawl.analysis.mapping.domains.domain import ANY_WORD, CONFLICT, SAME_NAME, Name
from linkcrawl.analysis.mapping.index.catalogue import Catalogue

RECORDS_PER_NAME = 16  # how many of the index's nearest records are compared
MAX_TEXT = 300  # longer texts are prose
MIN_ODDS = 0.2  # a record that fits worse is not worth listing
GOOD_FIT = SAME_NAME / 4
_TEXTS_AT_ONCE = 2_000


class FoundName(NamedTuple):
    name: Name
    fits: dict[int, float]  # odds by record
    plausibility: float  # from 0 to 1, how surely the text names something

    @property
    def best(self) -> float:
        return max(self.fits.values(), default=0.0)


class NameLookup:
    """Reads each text once, and looks texts up in bulk. No answer depends on the other texts."""

    def __init__(
        self, catalogue: Catalogue, read: Callable[[str], Sequence[Name]] | None = None
    ) -> None:
        self.catalogue = catalogue
        self.domain = catalogue.domain
        self.frequencies = {ANY_WORD: len(catalogue.records)}
        self._read = read or self.domain.read
        self._readings: dict[str, Sequence[Name]] = {}
        self._found: dict[str, FoundName | None] = {}
        self._held: dict[int, list[Name]] = {}

    def read(self, text: str) -> Sequence[Name]:
        """The names that a text may hold, going by its shape alone."""
        names = self._readings.get(text)
        if names is None:
            names = tuple(self._read(text)) if len(text) <= MAX_TEXT else ()
            names = self._readings[text] = tuple(name for name in names if name.words)
        return names

    def look_up(self, texts: Iterable[str]) -> None:
        """After this, `found` knows these texts."""
        new = [t for t in dict.fromkeys(texts) if t not in self._found and self.read(t)]
        for first in range(0, len(new), _TEXTS_AT_ONCE):
            self._look_up(new[first : first + _TEXTS_AT_ONCE])

    def found(self, text: str) -> FoundName | None:
        return self._found.get(text)

    def good_fits(self, texts: Iterable[str]) -> dict[str, tuple[int, int]]:
        """For each text that fits a record well: the record, and how many words name it."""
        self.look_up(texts := list(texts))
        return {
            text: (max(found.fits, key=found.fits.__getitem__), len(found.name.words))
            for text in texts
            if (found := self.found(text)) and found.best >= GOOD_FIT
        }

    def held(self, record: int) -> list[Name]:
        """The spellings of a record."""
        if record not in self._held:
            self._held |= self._spellings([record])
        return self._held[record]

    def odds(self, name: Name, record: int) -> float:
        """The odds of a record's best spelling; `CONFLICT` if one that conflicts says more."""
        return self._best(name, self.held(record))

    def _best(self, name: Name, spellings: list[Name]) -> float:
        odds = self.domain.spelling_odds(name, spellings, self.frequencies)
        if not any(odds):
            return 0.0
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
        queries = {name: self.domain.queries(name) for name in names}
        asked = list({query for some in queries.values() for query in some})
        near = dict(zip(asked, self.catalogue.find(asked, RECORDS_PER_NAME), strict=True))
        spellings = self._spellings(sorted({row for some in near.values() for row in some}))
        self._count_words(names)

        @cache
        def fits(name: Name) -> dict[int, float]:
            odds = {}
            for row in sorted({row for query in queries[name] for row in near[query]}):
                if (value := self._best(name, spellings[row])) >= MIN_ODDS:
                    odds[row], self._held[row] = value, spellings[row]
            return odds

        for text in texts:
            self._found[text] = self._choose(self.read(text), fits)

    def _spellings(self, rows: Sequence[int]) -> dict[int, list[Name]]:
        spellings = dict(zip(rows, self.catalogue.spellings_of(rows), strict=True))
        self._count_words(name for some in spellings.values() for name in some)
        return spellings

    def _count_words(self, names: Iterable[Name]) -> None:
        words = list({w for name in names for w in name.words if w not in self.frequencies})
        self.frequencies.update(zip(words, self.catalogue.frequencies(words), strict=True))

    def _choose(
        self, names: Sequence[Name], fits_of: Callable[[Name], dict[int, float]]
    ) -> FoundName | None:
        """The reading that fits a record best, unless a clear name stands before it."""
        best: FoundName | None = None
        best_rank = (0.0, 0.0)
        guesses: list[FoundName] = []
        is_thing = not self.domain.personal
        for name in names:
            if is_thing and best_rank[0] >= max(
                GOOD_FIT, self.domain.exact_odds(name) * name.trust
            ):
                continue  # It could not fit better.
            fits = fits_of(name)
            odds = max(fits.values(), default=0.0)
            shape = self.domain.plausibility(name, self.frequencies)
            plausibility = max(shape, min(1.0, odds / (1 + odds) * 1.1))
            rank = (odds if odds >= 1 or best is None else 0.0, plausibility)
            if plausibility and rank > best_rank:
                best, best_rank = FoundName(name, fits, plausibility), rank
            if fits and plausibility and is_thing:
                guesses.append(FoundName(name, fits, plausibility))
            if shape == 1:
                break
        return _pooled(guesses) if guesses and best_rank[0] < GOOD_FIT else best


def _pooled(guesses: list[FoundName]) -> FoundName:
    """Where no reading fits well, all their records stay in, for the page to choose among."""
    fits: dict[int, float] = {}
    for guess in guesses:
        fits |= {record: max(odds, fits.get(record, 0)) for record, odds in guess.fits.items()}
    return max(guesses, key=lambda guess: guess.best)._replace(fits=fits)
