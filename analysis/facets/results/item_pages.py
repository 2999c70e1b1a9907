"""Read the stored pages of items: their canonical URLs, and which values they already show."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import NamedTuple

from linkcrawl.analysis.facets.plan import loaded
from linkcrawl.analysis.facets.results.static import (
    Fact,
    boilerplate,
    facts_of,
    is_telling,
    mentions,
    own_text,
)
from linkcrawl.pipelines.store import Reader

_PAGES_A_PART = 256
_BOILERPLATE_SAMPLE = 30


class Question(NamedTuple):
    url: str
    name: str
    values: list[tuple[str, str]]  # attribute and label, from the filters


class ItemPage(NamedTuple):
    canonical: str | None
    facts: list[Fact]  # those that no filter gave
    shown: set[tuple[str, str]]  # the filters' values that the page shows too


def read_item_pages(reader: Reader, questions: list[Question]) -> list[ItemPage | None]:
    step = max(1, len(questions) // _BOILERPLATE_SAMPLE)
    sample = [p for p in reader.get(q.url for q in questions[::step]).values() if p and loaded(p)]
    common = boilerplate(sample) if len(sample) > 2 else Counter()
    parts = [questions[i : i + _PAGES_A_PART] for i in range(0, len(questions), _PAGES_A_PART)]
    return [page for part in reader.map(partial(_read_part, common), parts) for page in part]


def _read_part(
    common: Counter[str], reader: Reader, questions: list[Question]
) -> list[ItemPage | None]:
    pages = reader.get(question.url for question in questions)
    answers: list[ItemPage | None] = []
    for url, name, values in questions:
        page = pages[url]
        if page is None or not loaded(page):
            answers.append(None)
            continue
        labels = {label.casefold() for _, label in values}
        # The names of related items say nothing of this one.
        others = {link.anchor.text.casefold() for link in page.links()} - labels - {name.casefold()}
        text = own_text(page, common, others)
        shown = {value for value in values if mentions(text, *value)}
        facts = []
        for fact in facts_of(page, name):
            same = _same_values(fact, values)
            shown.update(same)
            facts += [] if same else [fact]
        answers.append(ItemPage(page.canonical, facts, shown))
    return answers


def _same_values(fact: Fact, values: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The filters' values that a fact repeats, if they are all of it."""
    whole = fact.value.casefold()
    for parts in ({whole}, {part.strip() for part in whole.split(",")}):
        same = [
            (attribute, label)
            for attribute, label in values
            if label.casefold() in parts
            and (is_telling(label) or attribute.casefold() == fact.attribute.casefold())
        ]
        if {label.casefold() for _, label in same} == parts and fact.attribute != "Name":
            return same
    return []
