"""Find where a page prints its product's name. All else is measured from there."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product.identity import SAME_NAME, Identity, words_in
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.record import Known
from linkcrawl.analysis.facets.read.product.text import Element, Text, squeeze

# What adds to a heading's similarity to the page's other names, which is at most 1.
_BY_LEVEL = {1: 0.5, 2: 0.2, 3: 0.1}
_OUT_OF_PLACE = -0.4  # hidden, or in a menu
_ON_EVERY_PAGE = -1.0  # the shop's own name
_MOST_HEADINGS = 300  # Menus have many.
_MOST_RIVALS = 5
_MOST_RUNS = 6
_LONGEST_NAME = 300
_LEVELS = 6


class Heading(NamedTuple):
    text: str = ""
    position: int | None = None  # of its first piece
    level: int = 0  # 0 for text that is no heading
    core: str = ""  # its longest run of text, without any badge or code beside the name


def headings_of(tree: LexborHTMLParser, text: Text) -> list[Heading]:
    headings = []
    for node in tree.css("h1, h2, h3")[:_MOST_HEADINGS]:
        if (index := text.index_of(node)) is not None:
            whole, level = squeeze(node.text())[:_LONGEST_NAME], int((node.tag or "")[1])
            runs = text.pieces[index : index + _MOST_RUNS]
            core = max((run for run in runs if run in whole), key=len, default="")
            headings.append(Heading(whole, index, level, core))
    return headings


def find_title(text: Text, headings: list[Heading], page: Identity, known: Known) -> Heading:
    """The heading that best fits the page's other names or, if none does, the text that does."""

    def wording(heading: Heading) -> float:
        score = page.similarity(heading.text) + _BY_LEVEL.get(heading.level, 0)
        return score + _ON_EVERY_PAGE * (heading.text in known.template)

    def best_of(rivals: list[Heading]) -> Heading:
        leading = nlargest(_MOST_RIVALS, rivals, key=wording)
        placed = ((wording(h) + _OUT_OF_PLACE * _is_out_of_place(text, h), h) for h in leading)
        return max(placed, key=lambda pair: pair[0], default=(0, Heading()))[1]

    best = best_of(headings)
    if page.similarity(best.text) < SAME_NAME or best.text in known.template:
        best = best_of([best, *_like_the_name(text, page)])
    return best._replace(text=best.core) if _core_is_the_name(best, page) else best


def _core_is_the_name(heading: Heading, page: Identity) -> bool:
    """Whether a title has most of the heading, but not the rest."""
    rest = words_in(heading.text.replace(heading.core, " "))
    titles = (name for name in page.names if heading.core in name)
    is_most = 2 * len(heading.core) > len(heading.text)
    return is_most and any(not rest <= words_in(title) for title in titles)


def _like_the_name(text: Text, page: Identity) -> Iterator[Heading]:
    """Pieces that are most of one of the page's names."""
    names = [name.casefold() for name in page.names]
    for index, piece in enumerate(text.pieces):
        folded = piece.casefold()
        if any(folded in name and 3 * len(folded) > len(name) for name in names):
            yield Heading(piece, index)


def _is_out_of_place(text: Text, heading: Heading) -> bool:
    if heading.position is None:
        return False
    near = list(text.around(heading.position))[:-1][:_LEVELS]
    return any(e.marks & (Mark.HIDDEN | Mark.LINK) or _is_furniture(e) for e in near)


def _is_furniture(element: Element) -> bool:
    """A product's own <header> is common. The site's leads to its home page."""
    if element.tag == "header":
        return element.node.css_matches('a[href="/"]')
    return bool(element.marks & Mark.FURNITURE)
