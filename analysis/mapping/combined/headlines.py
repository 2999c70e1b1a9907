"""Pages' titles and headings, less what the site repeats on every page."""

from __future__ import annotations

import re
from collections import Counter

from linkcrawl.analysis.graph.site import FIRST_ERROR_STATUS, SiteGraph
from linkcrawl.analysis.mapping.names.comparer import SEPARATOR, fold
from linkcrawl.analysis.mapping.names.vocabulary import ARTICLES, SIDE_PAGES
from linkcrawl.pipelines.items import Page

# A field is the site's own when it stands beside this many different others. A person's name also
# stands beside "Papers" and "Teaching", so it must be on a share of the site's pages as well.
MIN_COMPANIONS = 5
MIN_SHARE = 0.05
# Words that open or close this share of all titles are the site's too: "... at the Lantern".
MIN_AFFIX_SHARE = 0.2
_MAX_AFFIX_WORDS = 10
_SAMPLE = 2_000
OPENING_LINES = 3
_LINES_TO_SEARCH = 200  # a menu may come first
_FIELD_END = re.compile(rf"({SEPARATOR.pattern}|\s*:\s+)")


class Headlines:
    def __init__(self, site: SiteGraph) -> None:
        stored = site.stored
        pages = stored.pages[stored.status[stored.pages] < FIRST_ERROR_STATUS].tolist()
        self._raw = dict(zip(pages, stored.titles(pages), strict=True))
        self._own: dict[int, list[str]] = {}
        titles = Counter(title for title, _ in self._raw.values())
        headings = Counter(heading for _, heading in self._raw.values())
        companions: Counter[str] = Counter()
        for title in titles:
            if len(fields := _FIELD_END.split(title)[::2]) > 1:
                companions.update(set(fields))
        own = {text for node in stored.starts.tolist() for text in self._raw.get(node, ())}
        self.site_name = " ".join(sorted(own))

        floor = max(MIN_COMPANIONS, MIN_SHARE * len(pages))
        self._repeated = {
            field
            for field, count in companions.items()
            if count >= floor and not SIDE_PAGES.issuperset(fold(field))  # "Cast" says much
        }
        for (
            node
        ) in stored.starts.tolist():  # On a small site, the start page's title gives it away.
            fields = _FIELD_END.split(self._raw.get(node, ("",))[0])[::2]
            self._repeated |= {field for field in fields if companions[field]}
        self._everywhere = {
            text
            for counts in (titles, headings)
            for text, count in counts.items()
            if count >= floor
        }
        sample = [
            self._without_fields(title) for title in list(titles)[:: len(titles) // _SAMPLE + 1]
        ]
        # What links repeat as well belongs to the names: "Tales of the ...".
        linked = [anchor.text for anchor in site.anchors[:: len(site.anchors) // _SAMPLE + 1]]
        self._prefixes = [
            a for a in _affixes(sample, at_end=False) if not any(t.startswith(a) for t in linked)
        ]
        self._suffixes = [
            a for a in _affixes(sample, at_end=True) if not any(t.endswith(a) for t in linked)
        ]

    @property
    def pages(self) -> list[int]:
        return list(self._raw)

    def heading(self, page: int) -> str:
        return self._raw.get(page, ("", ""))[1]

    def of(self, page: int) -> list[str]:
        """The page's own title and heading, where it has them."""
        if page not in self._own:
            texts = (text for text in self._raw.get(page, ()) if text not in self._everywhere)
            self._own[page] = [own for text in texts if (own := self._trimmed(text))]
        return self._own[page]

    def openings(self, page: Page) -> list[str]:
        """The names in a page's structured data, and its first lines that are not the site's."""
        items = page.data.get("items", [])
        named = [items[0].get("name") if items else None, page.data.get("meta", {}).get("og:title")]
        linked = {link.anchor.text for link in page.links()}
        lines = [
            line
            for line in page.text.split("\n", _LINES_TO_SEARCH)[:_LINES_TO_SEARCH]
            if line not in self._everywhere and not any(text in line for text in linked if text)
        ]
        texts = [text for text in named if isinstance(text, str)] + lines[:OPENING_LINES]
        return [own for text in texts if (own := self._trimmed(text))]

    def _trimmed(self, text: str) -> str:
        text = self._without_fields(text)
        text = text.removeprefix(next(filter(text.startswith, self._prefixes), ""))
        return text.removesuffix(next(filter(text.endswith, self._suffixes), ""))

    def _without_fields(self, text: str) -> str:
        parts = _FIELD_END.split(text)  # fields, with their separators between
        while parts and parts[-1] in self._repeated:
            del parts[-2:]
        while parts and parts[0] in self._repeated:
            del parts[:2]
        return "".join(parts)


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
