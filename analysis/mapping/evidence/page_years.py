"""The years that a site gives for a subject, by the place where each stands."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping.domains.decorations import DATE, YEAR
from linkcrawl.analysis.mapping.domains.domain import Name, fold
from linkcrawl.analysis.mapping.evidence.in_links import InLink

YEAR_WITHIN_FIELDS = 3
_LINES_READ = 40

_YEAR = re.compile(rf"(?<![A-Za-z\d.#/]){YEAR}(?![A-Za-z\d])")
_DATE = re.compile(DATE, re.IGNORECASE)
_ANY_YEAR = re.compile(YEAR)
_YEAR_FIELD = re.compile(
    rf"(?:^|[(\[,|·•/]|year:?|released:?|^(?-i:[A-Z][\w/]+))\s*({YEAR})\s*(?:$|[)\],|·•/])", re.I
)
_YEAR_LABEL = re.compile(
    r"(?:release |production )?year|released|release date|first published|founded|born"
    r"|ann[eé]e|(?:date de )?sortie|a[nñ]n?o|(?:erscheinungs)?jahr|rok|godina|год|年份",
    re.IGNORECASE,
)
_LABELLED_YEAR = re.compile(
    rf"(?:{_YEAR_LABEL.pattern})\W+(?:[\w ,]{{0,20}} )?({YEAR})\.?", re.IGNORECASE
)
_ENDS_IN_YEAR = re.compile(rf"\w[-_]({YEAR})(?:/|\.\w+)?$")
_COPYRIGHT = re.compile(r"©|ⓒ|\(c\)|copyright|rights reserved|&copy", re.IGNORECASE)
_AFTER_A_NAME = re.compile(r"(\w+)\W{0,2} \($")
_ANOTHER_TITLE = re.compile(rf"\w.*\s\({YEAR}\)")


class PageYears(NamedTuple):
    """Each list is in the order of the page."""

    name: list[int]  # in brackets after the name
    headline: list[int]  # elsewhere in the text that names it
    card: list[int]
    label: list[int]  # after "Year:" or the like
    url: list[int]
    text: list[int]  # the first one only
    date: list[int]  # of the first whole date, which may be the post's
    mentioned: list[int]  # all but those of dates


def read_years(
    names: Sequence[tuple[str, Name]],
    name_words: Collection[str],
    url: str,
    links: Sequence[InLink],
    lines: Sequence[str],
    fields: Iterable[tuple[str, str]],
) -> PageYears:
    """`names` are the texts that name the subject. A year among `name_words`, "1941", is none."""
    stated = [
        (year, any(mark in text for mark in (f"({year}", f"{year})", f"[{year}", f"（{year}")))
        for text, name in names
        if (year := name.year) and str(year) not in name_words
    ]
    headline = [year for year, in_brackets in stated if not in_brackets]
    card = list(_years_in_cards({text for text, _ in names}, links))
    dates = dict.fromkeys(field for link in links for field in link.card if _DATE.fullmatch(field))
    found: dict[str, list[int]] = {"text": [], "date": [], "aside": []}
    for line in [*_lines_with_years(lines)[:_LINES_READ], *dates]:
        for place, year in _years_in_line(line, name_words):
            found[place].append(year)
    labelled = [*(f"{k}: {v}" for k, v in fields if _YEAR_LABEL.fullmatch(k)), *lines]
    return PageYears(
        name=[year for year, in_brackets in stated if in_brackets],
        headline=headline,
        card=card,
        label=[int(each[1]) for each in map(_LABELLED_YEAR.fullmatch, labelled) if each][:1],
        url=[int(year) for year in _ENDS_IN_YEAR.findall(url)],
        text=found["text"][:1],
        date=found["date"][:1],
        mentioned=list(dict.fromkeys([*headline, *found["text"], *card, *found["aside"]])),
    )


def _lines_with_years(lines: Sequence[str]) -> list[str]:
    """Less copyright notices. Markup may put a notice's year on the line after its sign."""
    return [
        line
        for before, line in zip(["", *lines], lines, strict=False)
        if _ANY_YEAR.search(line)
        and not _COPYRIGHT.search(line)
        and not (_COPYRIGHT.search(before) and not _ANY_YEAR.search(before))
    ]


def _years_in_line(line: str, name_words: Collection[str]) -> Iterator[tuple[str, int]]:
    """Each is in a "date", in the "text", or an "aside": in brackets after another name."""
    for date in _DATE.findall(line):
        yield from (("date", int(year)) for year in _ANY_YEAR.findall(date))
    line = _DATE.sub("", line)
    for found in _YEAR.finditer(line):
        if found[0] not in name_words:
            owner = _AFTER_A_NAME.search(line, max(found.start() - 40, 0), found.start())
            aside = owner is not None and not any(word in name_words for word in fold(owner[1]))
            yield "aside" if aside else "text", int(found[0])


def _years_in_cards(names: Collection[str], links: Iterable[InLink]) -> Iterator[int]:
    """The years that stand alone in the few fields after the subject's name."""
    for link in links:
        start = next((n for n, text in enumerate(link.card) if text in names), len(link.card))
        for text in link.card[start + 1 : start + 1 + YEAR_WITHIN_FIELDS]:
            if _ANOTHER_TITLE.fullmatch(text) or _COPYRIGHT.search(text):
                break
            if found := _YEAR_FIELD.search(_DATE.sub("", text)):
                yield int(found[1])
                break
