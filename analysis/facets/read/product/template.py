"""Learn what every item page of a site has, and which so says nothing of one item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product.markup import meta_tags, page_title
from linkcrawl.analysis.facets.read.product.text import SEAM, Text
from linkcrawl.pipelines.items import Page

_FEWEST_PAGES = 3  # Two items may well share a price or a picture.
_SHARED_META = ("og:title", "og:image")


def learn_template(samples: Iterable[LexborHTMLParser | Page]) -> frozenset[str]:
    """The texts on all of these item pages, for `Known.template`. A dozen unlike items will do.

    Give a `Page` for one that will be read by `read_stored_product`.
    """
    pages = {frozenset(_numbered(_texts(sample))) for sample in samples}
    return frozenset.intersection(*pages) if len(pages) >= _FEWEST_PAGES else frozenset()


def template_of(text: Text, template: frozenset[str]) -> frozenset[str]:
    """The template, less what this page has more often than the others.

    A list of best sellers puts an item's name and price on every page, and again on its own.
    """
    repeats = (piece for piece in _numbered(text.pieces) if SEAM in piece)
    more = {piece.partition(SEAM)[0] for piece in repeats if piece not in template}
    return template - more


def _numbered(texts: Iterable[str]) -> Iterator[str]:
    """Each text, with its number from its second time on."""
    seen: Counter[str] = Counter()
    for text in filter(None, texts):
        seen[text] += 1
        yield text if seen[text] == 1 else f"{text}{SEAM}{seen[text]}"


def _texts(sample: LexborHTMLParser | Page) -> list[str]:
    if isinstance(sample, Page):
        meta, title, text = sample.data.get("meta", {}), sample.title, Text.of_lines(sample.text)
    else:
        meta, title = meta_tags(sample), page_title(sample)
        text = Text([]) if sample.body is None else Text.under(sample.body)
    return [*text.pieces, title, *(meta.get(name, "") for name in _SHARED_META)]
