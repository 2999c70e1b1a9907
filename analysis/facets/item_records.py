"""Read the stored pages of items: their canonical URLs, their fields and the values shown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from http import HTTPStatus
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.page import is_blank
from linkcrawl.analysis.facets.read.product import (
    Known,
    Product,
    learn_template,
    read_product,
    read_stored_product,
)
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Reader

PAGES_A_PART: Final = 256
_SAMPLE: Final = 12  # unlike item pages, for what their template shows on all
_NOTHING_KNOWN: Final = Known()


class Question(NamedTuple):
    """What the listings say of one item."""

    url: str
    name: str
    price: Decimal | None
    values: list[tuple[str, str]]  # attribute and label


class ItemRecord(NamedTuple):
    canonical: str | None
    product: Product | None
    shown: set[tuple[str, str]]  # the filters' values that the page shows too


class Template(NamedTuple):
    texts: frozenset[str]
    lines: Counter[str]  # such as a menu that lists every category


def template_of(reader: Reader, urls: Sequence[str]) -> Template:
    spread = urls[:: max(1, len(urls) // _SAMPLE)]
    pages = [page for page in reader.get(spread, body=True).values() if page and _is_read(page)]
    lines = [Counter(page.text.casefold().split("\n")) for page in pages]
    for others in lines[1:]:
        lines[0] &= others
    samples = (LexborHTMLParser(page.body) if page.body else page for page in pages)
    return Template(learn_template(samples), lines[0] if len(lines) > 2 else Counter())


def records_of(
    reader: Reader, template: Template, parts: Iterator[list[Question]]
) -> Iterator[list[ItemRecord | None]]:
    """None stands for an item whose page did not load."""
    return reader.map(partial(_read_part, template), parts)


def product_of(page: Page, known: Known = _NOTHING_KNOWN) -> Product | None:
    if page.body:
        return read_product(LexborHTMLParser(page.body), page.url, known)
    return read_stored_product(page, known)


def _read_part(
    template: Template, reader: Reader, questions: list[Question]
) -> list[ItemRecord | None]:
    pages = reader.get((question.url for question in questions), body=True)
    return [_record(pages[question.url], question, template) for question in questions]


def _record(page: Page | None, question: Question, template: Template) -> ItemRecord | None:
    if page is None or not _is_read(page):
        return None
    product = product_of(page, Known(question.name, question.price, template.texts))
    # The names of related items say nothing of this one.
    own = {question.name.casefold(), *(label.casefold() for _, label in question.values)}
    others = {link.anchor.text.casefold() for link in page.links()} - own
    lines = Counter(page.text.casefold().split("\n")) - template.lines
    text = "\n".join(line for line in lines if line not in others)
    shown = {value for value in question.values if _mentions(text, *value)}
    return ItemRecord(page.canonical, product, shown)


def _is_read(page: Page) -> bool:
    is_check = is_blank(page) and not (page.data or page.heading)
    return page.status == HTTPStatus.OK and bool(page.text or page.data) and not is_check


def _mentions(text: str, attribute: str, value: str) -> bool:
    """Whether a page's own text gives the value. A bare number needs its name beside it."""
    value = value.casefold()
    if value not in text:
        return False
    word = rf"(?<![\w.,]){re.escape(value)}(?!\w|[.,]\d)"
    if is_telling(value):
        return re.search(word, text) is not None
    name = re.escape(attribute.casefold().rstrip("s"))
    return re.search(rf"{name}\w*:?\s+{word}|{word} {name}", text) is not None


def is_telling(value: str) -> bool:
    return len(value) > 2 and value.casefold() != "yes" and not (value.isdigit() and len(value) < 4)
