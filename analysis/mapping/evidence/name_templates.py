"""Learn the words that one site puts around its names: "Tonight's film: …", "… news".

No word list can hold them all, in every language. But the records can tell: a template is what
many of the site's texts share, such that they fit records without it and do not with it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from linkcrawl.analysis.mapping.domains.decorations import EDGES, YEAR
from linkcrawl.analysis.mapping.domains.domain import (
    FIELD_SALIENCE,
    SIDE_PAGE_SALIENCE,
    WITHOUT_FILLER,
    Name,
    fold,
)
from linkcrawl.analysis.mapping.domains.scripts import UNSPACED
from linkcrawl.analysis.mapping.domains.title_reading import COUNTERS, NUMERALS, year_among
from linkcrawl.analysis.mapping.domains.vocabulary import TITLE_SIDE_PAGES
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup

SAMPLE = 1_000  # texts of each kind
MAX_TEXT = 150  # letters; a longer text is a whole card
MIN_FITS = 4  # different records that a template must uncover
MAX_FITTING_ANYWAY = 0.4  # of the template's texts, as they are
MIN_SHARE_FITTING = 0.5  # without the template
# Words that this share of a site's texts have are the site's, though the table lacks most names.
HABIT, MIN_SHARE_FITTING_IF_HABIT = 0.15, 0.08
# In a table of titles, "John …" uncovers many of one word, and no longer ones.
MIN_SHARE_OF_PHRASES = 0.25
# A cut may take a real subtitle off, so it must be the site's habit: this share of all its fits.
MIN_SHARE_IF_CUT = 0.15
# The site's usual template marks a name's own page. A rare one is a column that mentions names.
LEAST_SALIENCE = 0.6
MIN_SHARE_OF_TABLE = 0.005  # of the names that have a word, for it to be theirs and not the site's
_MAX_WORDS = 6
_PROBES = 32  # a template is tried on this many of its texts, or on every fourth if that is more
_MARKS = tuple(map(re.compile, (r":\s|：", r"\s[-–—|~·]+\s|[—｜]", r",\s", r"\sby\s")))
_FIELD_END = re.compile(r":\s|\s[-–—|~·]+\s|[—：｜]")
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_SEQUEL_WORDS = {"0", *NUMERALS, *COUNTERS}
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(YEAR)

# For each of some texts that fits a record well: the record, and how many words its name has.
_Fits = Mapping[str, tuple[int, int]]


class Affixes(NamedTuple):
    """The same words before and after each name, whatever their numbers."""

    before: tuple[str, ...]
    after: tuple[str, ...]
    in_first_field: bool = False  # any other fields may follow

    @property
    def takes_a_sequels_number(self) -> bool:
        return not _SEQUEL_WORDS.isdisjoint(fold(" ".join(self.after[:1])))

    @property
    def size(self) -> int:
        return len(self.before) + len(self.after)

    @property
    def nearest(self) -> tuple[str, ...]:
        """The words on either side of the name."""
        return fold(" ".join([*self.before[-1:], *self.after[:1]]))

    def inside(self, text: str) -> str:
        field = _first_field(text) if self.in_first_field else text
        tokens = list(_TOKEN.finditer(field))
        first, last = tokens[len(self.before)], tokens[-1 - len(self.after)]
        return field[first.start() : last.end()].strip(EDGES)


class Cut(NamedTuple):
    """Any words on the other side of a mark."""

    mark: re.Pattern[str]
    name_first: bool
    nearest: tuple[str, ...] = ()
    size: int = 0

    def inside(self, text: str) -> str:
        marks = list(self.mark.finditer(text))
        return text[: marks[-1].start()] if self.name_first else text[marks[0].end() :]


Template = Affixes | Cut


class NameTemplates:
    """Reads names as one site writes them."""

    def __init__(self, lookup: NameLookup, kinds_of_text: Iterable[Sequence[str]]) -> None:
        """Each kind, such as headlines or anchors, is learned from apart."""
        self._domain, fitter = lookup.domain, lookup.good_fits
        samples = [texts[:: len(texts) // SAMPLE + 1] for texts in kinds_of_text]
        fits = dict(fitter(chain(*samples)))
        shared = [_by_template(sample, fits) for sample in samples]
        used = _words_of_names(lookup, chain(*shared))
        shared = [{t: v for t, v in some.items() if used.isdisjoint(t.nearest)} for some in shared]
        fits |= fitter(t.inside(text) for some in shared for t in some for text in _probes(some[t]))
        self._shares: dict[Template, float] = {}
        for sample, some in zip(samples, shared, strict=True):
            plain = len({fits[text] for text in sample if text in fits})
            for template, texts in some.items():
                is_habit = isinstance(template, Affixes) and len(texts) >= HABIT * len(sample)
                gain = len(texts) * self._share_uncovered(template, _probes(texts), fits, is_habit)
                share = gain / max(plain + gain, 1)
                if share > MIN_SHARE_IF_CUT * isinstance(template, Cut):
                    self._shares.setdefault(template, share)

    def read(self, text: str) -> Sequence[Name]:
        """The readings of a text: as a whole, and then within its likeliest template."""
        names = self._domain.read(text)
        known = [t for t in _templates_of(text) if t in self._shares] if self._shares else []
        if not known or not names:
            return names
        template = max(known, key=lambda t: (isinstance(t, Affixes), self._shares[t]))
        inside = template.inside(text)
        around = text.replace(inside, " ", 1)
        salience = LEAST_SALIENCE + (FIELD_SALIENCE - LEAST_SALIENCE) * self._shares[template]
        if self._domain.names_any_word and not TITLE_SIDE_PAGES.isdisjoint(fold(around)):
            salience = SIDE_PAGE_SALIENCE
        within = [
            name._replace(
                trust=name.trust * WITHOUT_FILLER,
                salience=min(name.salience, salience),
                year=name.year or (year_among(around) if self._domain.names_any_word else None),
            )
            for name in self._domain.read(inside)
        ]
        if isinstance(template, Cut):
            return [*names, *within]
        return [*within, names[0]]

    def _share_uncovered(
        self, template: Template, texts: Sequence[str], fits: _Fits, is_habit: bool
    ) -> float:
        """The share of the texts in which a template uncovers a record; 0 if that may be chance."""
        uncovered = [fits[inside] for inside in map(template.inside, texts) if inside in fits]
        records = dict(uncovered)
        phrases = sum(words > 1 for words in records.values())
        least = MIN_SHARE_FITTING_IF_HABIT if is_habit else MIN_SHARE_FITTING
        is_template = (
            len(records) >= MIN_FITS
            and len(uncovered) >= least * len(texts)
            and len(uncovered) > sum(text in fits for text in texts)
            and phrases >= MIN_SHARE_OF_PHRASES * len(records) * self._domain.names_any_word
        )
        return is_template * len(records) / len(texts)


def _by_template(texts: Sequence[str], fits: _Fits) -> dict[Template, list[str]]:
    """The templates that several texts share, unless those fit different records as they are."""
    shared: dict[Template, list[str]] = defaultdict(list)
    for text in texts:
        for template in _templates_of(text):
            if isinstance(template, Affixes) or text not in fits:
                shared[template].append(text)
    # Of affixes that just the same texts have, the shorter ones are only parts of the longest.
    longest = {
        (*some, template if isinstance(template, Cut) else template.in_first_field): template
        for template, some in sorted(shared.items(), key=lambda pair: pair[0].size)
        if len(some) >= MIN_FITS
    }
    return {
        template: some
        for template in longest.values()
        if (some := shared[template])
        and len({fits[text] for text in some if text in fits}) <= MAX_FITTING_ANYWAY * len(some)
        and not (isinstance(template, Affixes) and template.takes_a_sequels_number)
    }


def _words_of_names(lookup: NameLookup, templates: Iterable[Template]) -> set[str]:
    """Those beside the names that the table uses for many of its own: "Pro", "Energy"."""
    if lookup.domain.names_any_word:
        return set()
    words = list({word for template in templates for word in template.nearest})
    counts = zip(words, lookup.catalogue.frequencies(words), strict=True)
    least = max(MIN_FITS, MIN_SHARE_OF_TABLE * len(lookup.catalogue.records))
    return {word for word, count in counts if count >= least}


def _probes(texts: list[str]) -> list[str]:
    return texts[:: min(len(texts) // _PROBES + 1, 4)]


def _first_field(text: str) -> str:
    return _FIELD_END.split(text, maxsplit=1)[0]


def _templates_of(text: str) -> Iterator[Template]:
    """Every template that the text could be in."""
    yield from _affixes_of(text, in_first_field=False)
    if (field := _first_field(text)) != text:
        yield from _affixes_of(field, in_first_field=True)
    for mark in _MARKS:
        if mark.search(text):
            yield from (Cut(mark, True), Cut(mark, False))


def _affixes_of(text: str, in_first_field: bool) -> Iterator[Affixes]:
    """A year in brackets stays with its name."""
    tokens = [token.lower() for token in _TOKEN.findall(text)]
    dated = [n for n, token in enumerate(tokens) if _YEAR.search(token) and "(" in token]
    most_after = min(len(tokens) - 1 - dated[-1] if dated else len(tokens), _MAX_WORDS)
    words = tuple(_NUMBER.sub("0", token) for token in tokens)
    for before, after in product(range(_MAX_WORDS + 1), range(most_after + 1)):
        if 0 < before + after < len(words):
            yield Affixes(words[:before], words[len(words) - after :], in_first_field)
