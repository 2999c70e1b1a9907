"""Pages' titles and headings, less what their site repeats on every page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.domains.domain import SEPARATOR, fold
from linkcrawl.analysis.mapping.domains.vocabulary import ARTICLES, SIDE_PAGES
from linkcrawl.analysis.mapping.evidence.content import Content
from linkcrawl.analysis.mapping.evidence.sites import Sites
from linkcrawl.analysis.sharing.packed import Packed

# A field is the site's own when it stands beside this many different others. A person's name also
# stands beside "Papers" and "Teaching", so it must be on a share of the site's pages as well.
MIN_COMPANIONS = 5
MIN_SHARE = 0.05
# Words that open or close this share of all titles are the site's too: "... at the Lantern".
MIN_AFFIX_SHARE = 0.2
# Reading the text of every untitled page would be slow, and few are anybody's own.
MAX_UNTITLED = 5_000
OPENING_LINES = 3
_MAX_AFFIX_WORDS = 10
_SAMPLE = 2_000
_LINES_TO_SEARCH = 200  # a menu may come first
# The lookahead only saves time, by passing over letters without trying each separator.
_FIELD_END = re.compile(rf"(?=\W)({SEPARATOR.pattern}|\s*:\s+)")

_Raw = tuple[str, str]  # a title and a heading
_NO_ROW = 0


class _Row(NamedTuple):
    heading: str  # as it stands
    own: list[str]  # the title and the heading, less the site's words


class Headlines:
    def __init__(self, site: SiteGraph, sites: Sites) -> None:
        self._sites = sites
        self._boilerplate: dict[int, _Boilerplate] = {}
        self._row_of = np.full(site.size, _NO_ROW, np.int32)
        untitled: list[int] = []
        self._rows = Packed(_Row, self._read(site, untitled))
        # The pages of a home-made site that have only the site's own title, or none.
        self.untitled = set(sorted(untitled, key=site.precedence.__getitem__)[:MAX_UNTITLED])

    def site_name(self, page: int) -> str:
        """What the start page of this page's site calls itself."""
        boilerplate = self._boilerplate.get(self._sites.number_of(page))
        return boilerplate.site_name if boilerplate else ""

    def heading(self, page: int) -> str:
        return self._rows[self._row_of[page]].heading

    def of(self, page: int) -> list[str]:
        """The page's own title and heading, where it has them."""
        return self._rows[self._row_of[page]].own

    def openings(self, page: int, content: Content, anchors: Collection[str]) -> list[str]:
        """The names in a page's structured data, and its first lines that are not links."""
        if self._row_of[page] == _NO_ROW:
            return []
        items, meta = content.data.get("items", []), content.data.get("meta", {})
        named = [items[0].get("name") if items else None, meta.get("og:title")]
        lines = (
            line
            for line in content.lines[:_LINES_TO_SEARCH]
            if not any(anchor in line for anchor in anchors if anchor)
        )
        own_lines = self._own(page, list(lines))[:OPENING_LINES]
        return [*self._own(page, [text for text in named if isinstance(text, str)]), *own_lines]

    def _own(self, page: int, texts: Sequence[str]) -> list[str]:
        return self._boilerplate[self._sites.number_of(page)].own(texts)

    def _read(self, site: SiteGraph, untitled: list[int]) -> Iterator[_Row]:
        """One site at a time, learn its boilerplate and give its pages' rows."""
        yield _Row("", [])
        first = _NO_ROW + 1
        linked = _sample(sorted(anchor.text for anchor in site.anchors))
        for number in self._sites.numbers:
            pages = self._sites.pages_of(number)
            raw = dict(zip(pages, site.stored.titles(pages), strict=True))
            boilerplate = self._boilerplate[number] = _Boilerplate(raw, site.starts, linked)
            self._row_of[pages] = first + np.arange(len(pages))
            first += len(pages)
            for page, texts in raw.items():
                if not (own := boilerplate.own(texts)):
                    untitled.append(page)
                yield _Row(texts[1], own)


class _Boilerplate:
    """The fields, first words and last words that one site gives many of its titles."""

    def __init__(self, raw: Mapping[int, _Raw], starts: Sequence[int], linked: list[str]) -> None:
        titles = Counter(title for title, _ in raw.values())
        headings = Counter(heading for _, heading in raw.values())
        own = [raw[start] for start in starts if start in raw]
        least = max(MIN_COMPANIONS, MIN_SHARE * len(raw))
        self.site_name = " ".join(sorted({text for texts in own for text in texts}))
        self._fields = tuple(_repeated_fields(titles, [title for title, _ in own], least))
        self._texts = {t for counts in (titles, headings) for t, n in counts.items() if n >= least}
        sample = [self._without_fields(title) for title in _sample(sorted(titles))]
        # What links repeat as well may belong to the names: "Tales of the ...".
        self._prefixes = [
            a for a in _affixes(sample, at_end=False) if not any(t.startswith(a) for t in linked)
        ]
        self._suffixes = [
            a for a in _affixes(sample, at_end=True) if not any(t.endswith(a) for t in linked)
        ]

    def own(self, texts: Sequence[str]) -> list[str]:
        return list(filter(None, map(self._strip, texts)))

    def _strip(self, text: str) -> str:
        text = "" if text in self._texts else self._without_fields(text)
        text = text.removeprefix(next(filter(text.startswith, self._prefixes), ""))
        return text.removesuffix(next(filter(text.endswith, self._suffixes), ""))

    def _without_fields(self, text: str) -> str:
        if not (text.endswith(self._fields) or text.startswith(self._fields)):
            return text
        parts = _FIELD_END.split(text)  # fields, with their separators between
        while parts and parts[-1] in self._fields:
            del parts[-2:]
        while parts and parts[0] in self._fields:
            del parts[:2]
        return "".join(parts)


def _sample(texts: list[str]) -> list[str]:
    return texts[:: len(texts) // _SAMPLE + 1]


def _repeated_fields(titles: Collection[str], start_titles: list[str], least: float) -> set[str]:
    companions: Counter[str] = Counter()
    for title in titles:
        if len(fields := _FIELD_END.split(title)[::2]) > 1:
            companions.update(set(fields))
    repeated = {
        field
        for field, count in companions.items()
        if count >= least and not SIDE_PAGES.issuperset(fold(field))  # "Cast" says much
    }
    # On a small site, the start page's title gives it away.
    of_start = (field for title in start_titles for field in _FIELD_END.split(title)[::2])
    return repeated | {field for field in of_start if companions[field]}


def _affixes(titles: list[str], *, at_end: bool) -> list[str]:
    """The runs of words that many titles share at one end, with their space; the longest first."""
    counts: Counter[str] = Counter()
    for words in map(str.split, titles):
        sizes = range(1, min(len(words), _MAX_AFFIX_WORDS))
        counts.update(" ".join(["", *words[-n:]] if at_end else [*words[:n], ""]) for n in sizes)
    least = max(MIN_COMPANIONS, MIN_AFFIX_SHARE * len(titles))
    shared = (
        text
        for text, count in counts.items()
        if count >= least
        and (folded := fold(text))
        and folded[0 if at_end else -1] not in ARTICLES
        and SIDE_PAGES.isdisjoint(folded)
        and text.count("(") == text.count(")")
        and (at_end or len(folded) > 1)
    )
    return sorted(shared, key=len, reverse=True)
