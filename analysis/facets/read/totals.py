"""Find the numbers in a page's text that may be the size of its listing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.read.view import Number

_DIGITS: Final = r"(?:\d{1,3}(?:[,.']\d{3})+|(?<![\d…] )\d{1,3}(?: \d{3})+)(?!\d)|\d{1,9}"
_NUMBER: Final = re.compile(rf"(?:([^\W\d]+):?\s)?\(?({_DIGITS})(?![.,]?\d)(?=\s?([^\W\d]+)|)")
_OF: Final = frozenset("of von sur de di van av af z из total all".split())
_NOUNS: Final = re.compile(
    r"resul|résul|item|produ|prodot|produk|rows?$|records?$|match|hits?$|art[ií][ck]|ergebn|treffer"
    r"|datasets?$|entries|styles|jobs$|annon|anún|wynik|товар|результ|件|个"
)
# What stands before the last number of "1-12 of 72", of "12 of 72" and of "page 1 of 6".
_RANGE: Final = re.compile(r"\d\s?(?:[-–—]|to|bis|à|a)\s?[\d,.]+\s(?:\(?[^\W\d]+\s){0,3}$")
_PART: Final = re.compile(rf"({_DIGITS})\s(?:[^\W\d]+\s){{1,2}}$")
_PAGES: Final = re.compile(r"(?:page|seite|p[áa]gina|step)\s\d+\s\w+\s$")
_STARTS_A_SHARE: Final = re.compile(rf"[\d,.]+\s(?:[^\W\d]+\s)?(?:{'|'.join(_OF)})\s\d")
_NOT_A_TOTAL: Final = re.compile(r"cart|basket|compare|wish|review|star|[$£€]\s?\d")
_SHORT_LINE: Final = re.compile(r"^[^\n\d]{0,120}\d[^\n]{0,120}$", re.MULTILINE)
_MAX_NUMBERS: Final = 40


class Around(NamedTuple):
    """What else is known of the page."""

    taken: Set[str]  # lines that are the text of a control or a card
    labels: Mapping[int, list[str]]  # of the controls, by the count beside them
    page_sizes: Set[int]  # the lengths of its lists, if it has a next page


def numbers_of(text: str, around: Around) -> tuple[Number, ...]:
    """The best number under each wording, the likeliest first."""
    numbers: dict[tuple[str, str], Number] = {}
    for line in _SHORT_LINE.findall(text):
        for number in () if line in around.taken else _in_line(line, around):
            known = numbers.get(number.wording)
            if known is None or number.signs > known.signs:
                numbers[number.wording] = number
    return tuple(sorted(numbers.values(), key=lambda number: -number.signs)[:_MAX_NUMBERS])


def _in_line(said: str, around: Around) -> Iterator[Number]:
    line = said.lower().partition("per page")[0]
    if _NOT_A_TOTAL.search(line):
        return
    for match in _NUMBER.finditer(line):
        value, wording = _value(match[2]), (match[1] or "", (match[3] or "")[:3])
        is_a_count = any(label in said for label in around.labels.get(value, ()))
        if any(wording) and not is_a_count:
            yield Number(_whole(line, match, around), wording, _signs(line, match))


def _whole(line: str, match: re.Match[str], around: Around) -> int:
    """In "26 of 240 products" the total is 26, unless that is only what the page shows."""
    lead = line[: match.start(2)]
    part = _PART.search(lead) if match[1] in _OF and not _RANGE.search(lead) else None
    if part is None or _value(part[1]) in around.page_sizes:
        return _value(match[2])
    return _value(part[1])


def _signs(line: str, match: re.Match[str]) -> int:
    lead, before, after = line[: match.start(2)], match[1] or "", match[3] or ""
    is_whole = before in _OF
    if _PAGES.search(lead) or after.startswith(("page", "seite")):
        return 0
    if lead.rstrip().endswith(("-", "–")) or _STARTS_A_SHARE.match(line, match.start(2)):
        return 0
    is_named = _NOUNS.match(after) or (_NOUNS.match(before) and ":" in lead)
    return is_whole + bool(is_named) + (is_whole and _RANGE.search(lead) is not None)


def _value(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))
