"""What a headline puts around a title: dates, ratings, serial numbers, editions and "review"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from linkcrawl.analysis.mapping.domains.domain import SEPARATOR, fold
from linkcrawl.analysis.mapping.domains.vocabulary import (
    AROUND_TITLES,
    KINDS_OF_REVIEW,
    MENU_LABELS,
)

YEAR = r"(?:18[89]\d|19\d\d|20[0-4]\d)"
_YEAR_CELL = re.compile(rf"({YEAR})(?:\.0|-\d\d(?:-\d\d.*)?)?")
_ENDS_IN_YEAR = re.compile(rf"\(({YEAR})\)$")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_TIME = r"\d{1,2}(?:[:.]\d\d\s?(?:[ap]m)?|\s?[ap]m)"
DATE = (
    rf"(?:(?:{_WEEKDAY},? )?(?:(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}(?!\d))(?:,? {YEAR})?"
    rf"|{_MONTH},? {YEAR}|{YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:{YEAR}|\d\d))"
    rf"(?:(?:,| at)? {_TIME})?)"
)
_STARS = r"(?:[★☆⭐✩✭✮*]\ufe0f?\s?)+(?:½|1/2)?[☆✩]*"
_SCORE = (
    r"(?:(?:rating|score|grade):? )?(?:\d{1,3}(?:\.\d+|½)?(?:\s?/\s?| out of )(?:4|5|10|100)"
    r"(?: stars)?|(?:\d(?:\.\d+|½)?|one|two|three|four|five)[ -]stars?|\d{1,3}%|[a-f][+-])"
)
_CERTIFICATE = r"(?-i:U|PG(?:-13)?|NC-17|12A|R)|1[258]"
_FORMAT = r"(?:in|on) (?:\d\dmm|4k|3d|imax|dvd|blu-?ray)"
_SERIAL = r"(?:(?:(?:day|week|night|episode|ep|film|movie|review|no)\.? ?#?|#)\d{1,4})"
_EDITION = r"(?:(?:[\w'’-]+ ){1,4}(?:edition|cut|version|collection|restoration|anniversary))"
_ORNAMENT = re.compile(rf"{DATE}|{_WEEKDAY}|{_TIME}|{_STARS}|{_SCORE}|{_SERIAL}", re.IGNORECASE)
_LAST_ORNAMENT = re.compile(rf"{_EDITION}|(?:dir\.|directed by) .+", re.IGNORECASE)
# These need no separator to set them apart.
_OPENING = re.compile(
    rf"(?:#?\d{{1,4}}[.)]|#\d{{1,4}}|{DATE},?|{_STARS}|\[[^]]*\])\s+", re.IGNORECASE
)
_CLOSING = re.compile(
    rf"(?:\s*{_STARS}|,?\s+(?:{_SCORE}|{_CERTIFICATE}|{_FORMAT})|\s*[(\[][^()\[\]]*[)\]])$", re.I
)
_SEQUEL = re.compile(r"\s*[(\[](?:(?:part|pt|vol|volume|chapter)\.? \w{1,5}|\d)[)\]]", re.I)

FIELD_END = re.compile(rf"{SEPARATOR.pattern}|\s*:\s+|\s+\+\s+")
_REVIEW = re.compile(r"\breview(?:ed)?\b(?: of\b| #\d+)?", re.IGNORECASE)
_IN_QUOTES = (
    re.compile(r"[\"“„«]([^\"“”„«»]+)[\"”“»]"),
    re.compile(r"[《「『〈]([^《》「」『』〈〉]+)[》」』〉]"),
    re.compile(r"(?<!\w)['‘](\S.*?)[,.]?['’](?!\w)"),
    re.compile(r"(?<!\w)['‘](\S.*)['’](?!\w)"),  # an apostrophe may end a word of the title
)
_MIN_CAPITALS = 5  # fewer are an abbreviation
EDGES = " :,-–—|"


def year_of(cell: str) -> int | None:
    """The year that a table's cell holds, alone or in an ISO date."""
    found = _YEAR_CELL.fullmatch(cell)
    return int(found[1]) if found else None


def bracketed_year(name: str) -> int | None:
    """The year that a record's name ends with: "Dry Season (2017)"."""
    found = _ENDS_IN_YEAR.search(name)
    return int(found[1]) if found else None


def peeled(text: str) -> Iterator[str]:
    """The text as each ornament comes off its ends.

    >>> list(peeled("Fri 3 May: Dry Season (15) - 4 stars"))
    ['Dry Season (15) - 4 stars', 'Dry Season (15)', 'Dry Season']
    """
    while text := _peel(text).strip(EDGES):
        yield text


def _peel(text: str) -> str:
    if ends := list(FIELD_END.finditer(text)):
        if _is_ornament(text[: ends[0].start()]):
            return text[ends[0].end() :]
        last = text[ends[-1].end() :]
        if "+" in ends[-1][0] or _is_ornament(last) or _LAST_ORNAMENT.fullmatch(last):
            return text[: ends[-1].start()]
    if opening := _OPENING.match(text):
        return text[opening.end() :]
    closing = _CLOSING.search(text, 1)
    return text[: closing.start()] if closing and not _SEQUEL.fullmatch(closing[0]) else ""


def _is_ornament(field: str) -> bool:
    return (
        AROUND_TITLES.issuperset(set(fold(field)) - {"a"}) or _ORNAMENT.fullmatch(field) is not None
    )


def beside_review(text: str) -> tuple[str, str] | None:
    """What stands before and after the word "review", less words that say which kind it is.

    >>> beside_review("Dry Season film review - a slow burn"), beside_review("Retro Review: Salt")
    (('Dry Season film', 'a slow burn'), ('', 'Salt'))
    """
    found = _REVIEW.search(text)
    if found is None:
        return None
    before, after = text[: found.start()].strip(EDGES + "(["), text[found.end() :]
    after = after.strip(EDGES).lstrip(")] ")
    is_kind = all(word in KINDS_OF_REVIEW or word in MENU_LABELS for word in fold(before))
    return "" if after and is_kind else before, after


def set_apart(text: str) -> Iterator[str]:
    """The parts of a sentence that are in quotation marks or in capitals."""
    for pattern in _IN_QUOTES:
        yield from pattern.findall(text)
    run: list[str] = []
    for token in [*text.split(), "end"] if not text.isupper() and not text.islower() else ():
        if token.isupper() or (run and token[0] not in "([|-–—" and token == token.upper()):
            run.append(token)
        elif run:
            capitals, run = " ".join(run).strip(EDGES), []
            if sum(map(str.isalpha, capitals)) >= _MIN_CAPITALS:
                yield capitals
