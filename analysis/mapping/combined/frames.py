"""Learn the frames that one site puts its titles in: "Tonight's film: …", "… – a verdict".

No word list can hold them all, in every language. But the records can tell: a frame is what many
of the site's texts share, such that they fit records without it and do not with it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from linkcrawl.analysis.mapping.names.comparer import Name, fold
from linkcrawl.analysis.mapping.names.decorations import EDGES, YEAR
from linkcrawl.analysis.mapping.names.title_reading import (
    COUNTERS,
    FIELD_PURITY,
    NUMERALS,
    SIDE_PAGE_PURITY,
    WITHOUT_FILLER,
    read_titles,
    year_among,
)
from linkcrawl.analysis.mapping.names.vocabulary import TITLE_SIDE_PAGES

SAMPLE = 1_000  # texts of each kind
MAX_FRAMED = 150  # letters; a longer text is a whole card
MIN_FITS = 4  # different records that a frame must uncover
MAX_FITTING_ANYWAY = 0.4  # of the frame's texts, as they are
MIN_SHARE_FITTING = 0.5  # without the frame
# "John …" uncovers many one-word titles, and no longer ones.
MIN_SHARE_OF_PHRASES = 0.25
# A cut may take a real subtitle off, so it must be the site's habit: this share of all its fits.
MIN_SHARE_IF_CUT = 0.15
# The site's usual frame marks a title's own page. A rare one is a column that mentions titles.
LEAST_PURITY = 0.6
_MAX_WORDS = 6
_PROBES = 32  # texts that a frame is tried on
_MARKS = tuple(map(re.compile, (r":\s", r"\s[-–—|~]+\s|—", r",\s", r"\sby\s")))
_SEQUEL_WORDS = {"0", *NUMERALS, *COUNTERS}
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(YEAR)

# For each of some texts that fits a record well: the record, and how many words its title has.
_Fits = Mapping[str, tuple[int, int]]
Fitter = Callable[[Iterable[str]], _Fits]


class Affixes(NamedTuple):
    """The same words before and after each title, whatever their numbers."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def takes_a_sequels_number(self) -> bool:
        return not _SEQUEL_WORDS.isdisjoint(fold(" ".join(self.after[:1])))

    def inside(self, text: str) -> str:
        tokens = text.split()
        return " ".join(tokens[len(self.before) : len(tokens) - len(self.after)]).strip(EDGES)


class Cut(NamedTuple):
    """Any words on the other side of a mark."""

    mark: re.Pattern[str]
    title_first: bool

    def inside(self, text: str) -> str:
        marks = list(self.mark.finditer(text))
        return text[: marks[-1].start()] if self.title_first else text[marks[0].end() :]


class Frames:
    """Reads titles as one site frames them."""

    def __init__(self, kinds_of_text: Iterable[Sequence[str]], fitter: Fitter) -> None:
        """Each kind, such as headlines or anchors, is learned from apart."""
        samples = [texts[:: len(texts) // SAMPLE + 1] for texts in kinds_of_text]
        fits = dict(fitter(chain(*samples)))
        framed = [_by_frame(sample, fits) for sample in samples]
        fits |= fitter(f.inside(t) for some in framed for f in some for t in _probes(some[f]))
        self._shares: dict[Affixes | Cut, float] = {}
        for sample, some in zip(samples, framed, strict=True):
            unframed = len({fits[text] for text in sample if text in fits})
            for frame, texts in some.items():
                gain = len(texts) * _share_uncovered(frame, _probes(texts), fits)
                share = gain / max(unframed + gain, 1)
                if share > MIN_SHARE_IF_CUT * isinstance(frame, Cut):
                    self._shares.setdefault(frame, share)

    def apply_to(self, text: str) -> bool:
        return bool(self._known(text))

    def _known(self, text: str) -> list[Affixes | Cut]:
        return (
            [frame for frame in _frames_of(text) if frame in self._shares] if self._shares else []
        )

    def read(self, text: str) -> list[Name]:
        """The readings of a text: as a whole, and then within its likeliest frame."""
        names = read_titles(text)
        known = self._known(text)
        if not known or not names:
            return names
        frame = max(known, key=lambda f: (isinstance(f, Affixes), self._shares[f]))
        inside = frame.inside(text)
        around = text.replace(inside, " ", 1)
        purity = LEAST_PURITY + (FIELD_PURITY - LEAST_PURITY) * self._shares[frame]
        if not TITLE_SIDE_PAGES.isdisjoint(fold(around)):
            purity = SIDE_PAGE_PURITY
        framed = [
            name._replace(
                trust=name.trust * WITHOUT_FILLER,
                purity=min(name.purity, purity),
                year=name.year or year_among(around),
            )
            for name in read_titles(inside)
        ]
        return [*(names[:1] if isinstance(frame, Affixes) else names), *framed]


def _by_frame(texts: Sequence[str], fits: _Fits) -> dict[Affixes | Cut, list[str]]:
    """The frames that several texts share, unless those fit different records as they are."""
    shared: dict[Affixes | Cut, list[str]] = defaultdict(list)
    for text in texts:
        for frame in _frames_of(text):
            if isinstance(frame, Affixes) or text not in fits:
                shared[frame].append(text)
    return {
        frame: some
        for frame, some in shared.items()
        if len(some) >= MIN_FITS
        and len({fits[text] for text in some if text in fits}) <= MAX_FITTING_ANYWAY * len(some)
        and not (isinstance(frame, Affixes) and frame.takes_a_sequels_number)
    }


def _probes(texts: list[str]) -> list[str]:
    return texts[:: len(texts) // _PROBES + 1]


def _frames_of(text: str) -> Iterator[Affixes | Cut]:
    """Every frame that the text could be in."""
    tokens = text.lower().split()
    dated = [n for n, token in enumerate(tokens) if _YEAR.search(token)]
    most_after = min(len(tokens) - 1 - dated[-1] if dated else len(tokens), _MAX_WORDS)
    words = tuple(_NUMBER.sub("0", token) for token in tokens)
    for before, after in product(range(_MAX_WORDS + 1), range(most_after + 1)):
        if 0 < before + after < len(words):
            yield Affixes(words[:before], words[len(words) - after :])
    for mark in _MARKS:
        if mark.search(text):
            yield from (Cut(mark, True), Cut(mark, False))


def _share_uncovered(frame: Affixes | Cut, texts: Sequence[str], fits: _Fits) -> float:
    """The share of the texts in which the frame uncovers a record, or 0 if that may be chance."""
    uncovered = [fits[inside] for inside in map(frame.inside, texts) if inside in fits]
    records = dict(uncovered)
    phrases = sum(words > 1 for words in records.values())
    is_frame = (
        len(records) >= MIN_FITS
        and len(uncovered) >= MIN_SHARE_FITTING * len(texts)
        and phrases >= MIN_SHARE_OF_PHRASES * len(records)
    )
    return is_frame * len(records) / len(texts)
