"""A page's text and structured data, less the lines that its site repeats."""

from __future__ import annotations

import re
import weakref
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.evidence.sites import Sites
from linkcrawl.pipelines.store import Reader

# A line on this share of a site's pages is the site's own: "Showing films since 1987".
MIN_SHARE_OF_PAGES, MIN_COPIES = 0.3, 4
SAMPLE = 60  # pages of each site
MAX_LABEL_WORDS = 3

# What the title is called in its own language, or before a merger.
_ORIGINAL = r"(?:or[iy]gin|оригин)\w+"
_OTHER_NAME = re.compile(
    rf"{_ORIGINAL} (?:t[iy]t|na|на)\w+|(?:t[iíy]t|nom)\w* {_ORIGINAL}|originaltit\w+|english title"
    r"|also known as|a\.?k\.?a\.?|(?:legal|full) name|英文名称?|外文名|[原又]名|原題|원제",
    re.IGNORECASE,
)
_LABEL_END = re.compile(r"\s*(?:：|:(?!//))\s*")
_NAME_PROPERTIES = ("name", "alternateName", "legalName")
_NOT_THE_SUBJECT = re.compile("Article|Posting|Review|List|Page|Question|Video|Image")


class Content(NamedTuple):
    lines: list[str]  # the page's own
    text: str  # all of it
    data: dict[str, Any]  # as in `Page.data`
    labelled: list[tuple[str, str]]  # "Label: value", and own lines under one that the site repeats

    def fields(self) -> Iterator[tuple[str, str]]:
        """Each label and its value, from the text, its tables and the structured data."""
        yield from self.labelled
        yield from map(tuple, self.data.get("specs", []))
        for name, value in self.subject().items():
            for each in value if isinstance(value, list) else [value]:
                text = each.get("name") if isinstance(each, dict) else each
                if isinstance(text, str):
                    yield name, text

    def subject(self) -> dict[str, Any]:
        """The thing that the structured data describes, if it is just one."""
        items = [item.get("itemReviewed", item) for item in self.data.get("items", [])]
        things = [
            item
            for item in items
            if isinstance(item, dict) and not _NOT_THE_SUBJECT.search(str(item.get("@type")))
        ]
        return things[0] if len(things) == 1 else {}

    def other_names(self) -> list[str]:
        """What the structured data calls the subject, and what a label gives as another name."""
        names = [self.subject().get(name) for name in _NAME_PROPERTIES]
        labelled = list({text for label, text in self.fields() if _OTHER_NAME.fullmatch(label)})
        names += (
            sorted(labelled) if len(labelled) <= len(_NAME_PROPERTIES) else []
        )  # More make a list.
        return list(dict.fromkeys(name for name in names if name and isinstance(name, str)))


class Contents:
    def __init__(self, reader: Reader, site: SiteGraph, sites: Sites) -> None:
        # A worker keeps this for as long as its reader lives, so it must not keep that alive.
        self._reader: Reader = weakref.proxy(reader)
        self._site, self._sites = site, sites
        self._repeated = cache(self._repeated_lines)

    def of(self, pages: Sequence[int]) -> dict[int, Content]:
        """The content of those of these pages that were fetched."""
        found = {}
        for page, (text, data) in self._reader.contents(pages).items():
            repeated = self._repeated(self._sites.number_of(page))
            every_line = text.split("\n")
            own = [line for line in every_line if line not in repeated]
            found[page] = Content(own, text, data, list(_labelled(every_line, repeated)))
        return found

    def _repeated_lines(self, site_number: int) -> frozenset[str]:
        pages = sorted(self._sites.pages_of(site_number), key=self._site.precedence.__getitem__)
        texts = [text for text, _ in self._reader.contents(pages[:SAMPLE]).values() if text]
        counts = Counter(line for text in texts for line in set(text.split("\n")))
        least = max(MIN_COPIES, MIN_SHARE_OF_PAGES * len(texts))
        return frozenset(line for line, count in counts.items() if count >= least)


def _labelled(lines: Sequence[str], repeated: Collection[str]) -> Iterator[tuple[str, str]]:
    """A label ends in a colon, or is a line that the site repeats over one of the page's own."""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        label, *rest = _LABEL_END.split(line, maxsplit=1)
        if label.count(" ") >= MAX_LABEL_WORDS:
            continue
        if rest and rest[0]:
            yield label, rest[0]
        elif following and following not in repeated and (rest or line in repeated):
            yield label, following
