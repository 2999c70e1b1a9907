"""Reading further columns, such as an email address, off the mapped pages (section 8.1)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import unquote

from linkcrawl.analysis.mapping.keys.types import emails_in
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import user_url

_PHONE = re.compile(
    r"(?<![\w/+.-])(?:\+\d{1,3}(?:[ .-]?\(?\d\)?){6,13}"  # international
    r"|(?:1[ .-])?(?:\(\d{3}\)[ .-]?|\d{3}[ ./-])\d{3}[ .-]\d{4})(?![\d-])"  # North American
    # Any other run of digits is a phone number only where a label says so.
    r"|(?i:\b(?:(?:tele?)?phone|t[eé]l(?:efon[oe]?)?|mobile|voice)\b)[ .:\n]{0,3}"
    r"(?P<labelled>\(?\d(?:\)?[ ./-]{0,2}\(?\d){6,13})(?!\d)"
)
_FAX_LABEL = re.compile(r"(?<!\()fax\W{0,4}$", re.IGNORECASE)
_FAX_AFTER = re.compile(r" ?\(fax\)", re.IGNORECASE)
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|GU|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI"
    "|S[CD]|T[NX]|UT|V[AIT]|W[AIVY]|Alabama|Alaska|Arizona|Arkansas|California|Carolina|Colorado"
    "|Connecticut|Dakota|Delaware|Florida|Georgia|Hampshire|Hawaii|Idaho|Illinois|Indiana|Iowa"
    "|Jersey|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi"
    "|Missouri|Montana|Nebraska|Nevada|New Mexico|New York|Ohio|Oklahoma|Oregon|Pennsylvania"
    "|Rhode Island|Tennessee|Texas|Utah|Vermont|Virginia|Washington|Wisconsin|Wyoming"
)
# Five digits alone could be anything, so a state must stand before them.
_ZIP = re.compile(rf"\b(?:{_STATES})[.,]?\s{{1,3}}(\d{{5}})(?:-\d{{4}})?(?![\w-])")
_COLUMN_NAME = re.compile(r"[^\W\d]\w{0,62}")

# An address on more than half of the pages is the site's own. Fewer pages than this cannot show it.
_LEAST_PAGES_FOR_SHARING = 4


class Field(NamedTuple):
    """A column to fill."""

    name: str
    find: Callable[[Page], list[str]]  # the values on a page, likeliest first
    personal: bool = False  # a value that most pages share is nobody's


def parse_fields(specifications: Iterable[str]) -> list[Field]:
    """Fields from texts such as "email,phone,zip" and "office=Room (\\d+)"."""
    fields: dict[str, Field] = {}
    for specification in specifications:
        names, equals, pattern = specification.partition("=")
        built_in = [name.strip() for name in names.split(",")]
        own = [_own_field(built_in.pop(), pattern)] if equals else []
        for name in built_in:
            if name.lower() not in _BUILT_IN:
                raise InputError(
                    f"--extract knows {', '.join(_BUILT_IN)} and NAME=REGEX, not {name!r}."
                )
        fields |= {field.name: field for field in (*(_BUILT_IN[n.lower()] for n in built_in), *own)}
    return list(fields.values())


def extract_columns(reader: Reader, fields: Sequence[Field], outcome: Outcome[MappingRow]) -> None:
    """Add the fields of the matched pages to the outcome's summary, and a note on them."""
    matched = [row for row in outcome.rows if row.status == "matched"]
    extracted = extract(fields, ((row.url, _pages_of(row, reader)) for row in matched))
    outcome.summary |= {"fields": [field.name for field in fields], "extracted": extracted}
    filled = (
        f"{field.name} for {sum(bool(values[field.name]) for values in extracted.values()):,}"
        for field in fields
    )
    outcome.notes.append(f"Of the matched pages, extracted {', '.join(filled)}.")
    fetched = reader.get((user_url(row.url, routes=True) for row in matched), text=False)
    if unread := sum(page is None for page in fetched.values()):
        outcome.notes.append(
            f"{unread:,} of them were not fetched, so only their profiles could be read. "
            "A crawl with --fetch-offsite fetches pages on other sites."
        )


def _pages_of(row: MappingRow, reader: Reader) -> list[Page]:
    pages = reader.get([user_url(url, routes=True) for url in (row.url, row.profile) if url])
    return [page for page in pages.values() if page and page.status < HTTPStatus.BAD_REQUEST]


def extract(
    fields: Sequence[Field], pages: Iterable[tuple[str, Sequence[Page]]]
) -> dict[str, dict[str, str]]:
    """The value of each field for each URL, read off that URL's pages in the order given.

    Of several values, the one on the fewest other pages wins: a footer's gives way to a person's.
    """
    found: dict[str, dict[str, list[str]]] = {field.name: {} for field in fields}
    urls = []
    for url, sources in pages:
        urls.append(url)
        for field in fields if sources else ():
            values = (value for page in sources for value in field.find(page))
            found[field.name][url] = list(dict.fromkeys(values))
    chosen = {field.name: _choose(found[field.name], field.personal) for field in fields}
    return {url: {name: values.get(url, "") for name, values in chosen.items()} for url in urls}


def _choose(found: Mapping[str, list[str]], personal: bool) -> dict[str, str]:
    pages_with = Counter(value for values in found.values() for value in values)
    can_tell = personal and len(found) >= _LEAST_PAGES_FOR_SHARING
    rarest = {url: min(each, key=pages_with.__getitem__) for url, each in found.items() if each}
    return {
        url: value
        for url, value in rarest.items()
        if not (can_tell and pages_with[value] * 2 > len(found))
    }


def _own_field(name: str, pattern: str) -> Field:
    if not _COLUMN_NAME.fullmatch(name) or name.lower() in MappingRow._fields:
        raise InputError(
            f"--extract cannot name a column {name!r}. Use letters, digits and '_', and none of "
            f"{', '.join(MappingRow._fields)}."
        )
    try:
        return Field(name, partial(_first_match, re.compile(pattern, re.MULTILINE)))
    except re.error as error:
        raise InputError(
            f"--extract {name}: {pattern!r} is no regular expression: {error}."
        ) from None


def _first_match(pattern: re.Pattern[str], page: Page) -> list[str]:
    match = pattern.search(page.text)
    value = match and next((group for group in match.groups() if group is not None), match[0])
    return [value.strip()] if value else []


def _contacts(page: Page, scheme: str) -> list[str]:
    targets: list[str] = page.data.get("contacts", [])
    return [
        unquote(target[len(scheme) :].partition("?")[0]).strip()
        for target in targets
        if target.lower().startswith(scheme)
    ]


def _emails(page: Page) -> list[str]:
    return emails_in("\n".join([page.text, *_contacts(page, "mailto:")]))


def _phones(page: Page) -> list[str]:
    written = [
        match["labelled"] or match[0]
        for match in _PHONE.finditer(page.text)
        if not _FAX_LABEL.search(page.text[max(match.start() - 8, 0) : match.start()])
        and not _FAX_AFTER.match(page.text, match.end())
    ]
    return written + _contacts(page, "tel:")


def _zip_codes(page: Page) -> list[str]:
    return _ZIP.findall(page.text)


_BUILT_IN = {
    "email": Field("email", _emails, personal=True),
    "phone": Field("phone", _phones, personal=True),
    "zip": Field("zip", _zip_codes),
}
