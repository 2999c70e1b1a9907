"""Learn what every item page of a site has, and which so says nothing of one item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product.markup import meta_tags, page_title
from linkcrawl.analysis.facets.read.product.text import Text
from linkcrawl.pipelines.items import Page

_FEWEST_PAGES = 3  # Two items may well share a price or a picture.
_SHARED_META = ("og:title", "og:image")


def learn_template(samples: Iterable[LexborHTMLParser | Page]) -> frozenset[str]:
    """The texts on all of these item pages, for `Known.template`. A dozen unlike items will do.

    Give a `Page` for one that will be read by `read_stored_product`.
    """
    pages = {frozenset(_texts(sample)) for sample in samples}
    counts = Counter(text for texts in pages for text in texts)
    shared = (text for text, count in counts.items() if text and count == len(pages))
    return frozenset(shared if len(pages) >= _FEWEST_PAGES else ())


def _texts(sample: LexborHTMLParser | Page) -> list[str]:
    if isinstance(sample, Page):
        meta, title, text = sample.data.get("meta", {}), sample.title, Text.of_lines(sample.text)
    else:
        meta, title = meta_tags(sample), page_title(sample)
        text = Text([]) if sample.body is None else Text.under(sample.body)
    return [*text.pieces, title, *(meta.get(name, "") for name in _SHARED_META)]
