"""Read the stored pages of items: their canonical URLs, their fields and the values shown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from http import HTTPStatus
from itertools import chain, islice
from typing import Final, NamedTuple, TypeAlias

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.page import is_blank
from linkcrawl.analysis.facets.read.product import (
    Fact,
    Known,
    Product,
    Variant,
    learn_template,
    read_product,
    read_stored_product,
)
from linkcrawl.analysis.facets.read.view import Subject
from linkcrawl.analysis.facets.readings import Keep, Readings
from linkcrawl.analysis.facets.shares import read_here, read_shared
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Reader

_READINGS_AT_ONCE: Final = 256
_NOTHING_KNOWN: Final = Known()

Pair: TypeAlias = tuple[str, str]  # an attribute and a value's label


class ItemRecord(NamedTuple):
    canonical: str | None
    facts: tuple[Fact, ...]
    variants: tuple[Variant, ...]
    lines: tuple[str, ...]  # of its text, case-folded, less the template's
    linked: frozenset[str]  # those of them that are a link's words

    def shown(self, name: str, values: Sequence[Pair]) -> set[Pair]:
        """Those of the filters' values that the page shows too."""
        lines, labels = self.lines, [label.casefold() for _, label in values]
        if others := self.linked.difference(labels, [name.casefold()]):
            lines = tuple(line for line in lines if line not in others)  # such as related items
        text = "\n".join(lines)
        likely = (value for value, label in zip(values, labels, strict=True) if label in text)
        return {value for value in likely if _mentions(text, *value)}


class Template(NamedTuple):
    texts: frozenset[str]
    lines: Counter[str]  # such as a menu that lists every category


class ItemRecords:
    """Reads items' pages against the template that some samples of them share."""

    def __init__(self, reader: Reader, samples: Sequence[str]) -> None:
        self._reader = reader
        self._template = texts, lines = _template_of(reader, samples)
        self._readings = Readings(ItemRecord, reader, repr((sorted(texts), sorted(lines.items()))))

    def read_ahead(self, page: Page, subject: Subject, keep: Keep) -> None:
        """For a crawl, which has the page in hand and waits for the site's next answer."""
        if (record := _record(page, subject, self._template)) is not None:
            self._readings.keep(keep, _name(subject), record)

    def of(self, subjects: Iterator[Subject]) -> Iterator[ItemRecord | None]:
        """None stands for an item whose page did not load.

        A crawl that read ahead has left only its samples. If it did not, workers share the pages.
        """
        read = partial(_record, template=self._template)
        parts = iter(lambda: list(islice(subjects, _READINGS_AT_ONCE)), [])
        for part in parts:
            if kept := self._readings.find(dict(enumerate(map(_name, part)))):
                left = [(each.url, each) for n, each in enumerate(part) if n not in kept]
                others = read_here(self._reader, read, left)
                yield from (kept.get(n) or next(others) for n in range(len(part)))
            else:
                rest = ((each.url, each) for each in chain(part, subjects))
                yield from read_shared(self._reader, read, rest)


def product_of(page: Page, known: Known = _NOTHING_KNOWN) -> Product | None:
    if page.body:
        return read_product(LexborHTMLParser(page.body), page.url, known)
    return read_stored_product(page, known)


def _name(subject: Subject) -> str:
    return f"{subject.url} {subject.price} {subject.name}"


def _template_of(reader: Reader, urls: Sequence[str]) -> Template:
    pages = [page for page in reader.get(urls, body=True).values() if page and is_read(page)]
    lines = [Counter(page.text.casefold().split("\n")) for page in pages]
    for others in lines[1:]:
        lines[0] &= others
    samples = (LexborHTMLParser(page.body) if page.body else page for page in pages)
    return Template(learn_template(samples), lines[0] if len(lines) > 2 else Counter())


def _record(page: Page, subject: Subject, template: Template) -> ItemRecord | None:
    if not is_read(page):
        return None
    product = product_of(page, Known(subject.name, subject.price, template.texts)) or Product()
    lines = Counter(page.text.casefold().split("\n")) - template.lines
    linked = frozenset(lines.keys() & {link.anchor.text.casefold() for link in page.links()})
    return ItemRecord(
        page.canonical, tuple(product.facts()), product.variants, tuple(lines), linked
    )


def is_read(page: Page) -> bool:
    is_check = is_blank(page) and not (page.data or page.heading)
    return page.status == HTTPStatus.OK and bool(page.text or page.data) and not is_check


def _mentions(text: str, attribute: str, value: str) -> bool:
    """Whether a page's own text gives the value. A bare number needs its name beside it."""
    value = value.casefold()
    word = rf"(?<![\w.,]){re.escape(value)}(?!\w|[.,]\d)"
    if is_telling(value):
        return re.search(word, text) is not None
    name = re.escape(attribute.casefold().rstrip("s"))
    return re.search(rf"{name}\w*:?\s+{word}|{word} {name}", text) is not None


def is_telling(value: str) -> bool:
    return len(value) > 2 and value.casefold() != "yes" and not (value.isdigit() and len(value) < 4)
