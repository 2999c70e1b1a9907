"""Deciding which columns hold the ids, the names, exact keys, and facts that part namesakes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from linkcrawl.analysis.mapping.keys.recognition import are_codes, evident_type
from linkcrawl.analysis.mapping.records.cells import column_text, header_key
from linkcrawl.analysis.mapping.records.raw import RawTable
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.errors import InputError

_SAMPLE_ROWS = 1_000
_NAME_HEADERS = ("name", "fullname", "title")  # likeliest first
_NAME_ENDINGS = (*_NAME_HEADERS, "product", "company", "model", "item")
# "The Long Tide (1987)" should find its year unasked, a book its author and a product its maker.
_YEAR_HEADERS = ("year", "startyear", "releaseyear")
_AUTHOR_HEADERS = ("author", "authors", "director", "directors")
_MAKER_HEADERS = ("brand", "brandname", "manufacturer", "maker", "make", "marke", "marque", "marca")
# No page states these, but they tell a well-known film from an episode or a short of its name.
_STANDING_HEADERS = ("titletype", "votes", "numvotes", "votecount")
_GIVEN_NAME_HEADERS = ("firstname", "givenname", "forename", "first")
_FAMILY_NAME_HEADERS = ("lastname", "familyname", "surname", "last")
_CHANGEABLE_HEADER = re.compile("price|cost|stock$|availab|currency|status")
_CONTEXT_HEADER = re.compile(
    "affil|depart|dept|institut|univers|organi[sz]|compan|city|country|year|author|director"
    "|brand|manufact"
)
_OUR_OWN_HEADER = "url"  # An earlier run wrote it, so it is no evidence unless the user says so.
_WORDS = re.compile(r"[^\W\d_]{2}")
_ADDRESS = re.compile(r"\S*(?:@|://)\S*")
# A column names its records when nearly all its values differ. Otherwise it describes them.
_NAMING_DISTINCT_SHARE = 0.9
_LONGEST_NAME = 200  # Longer text is a description.

_Sample = list[list[str]]  # each column's first values, less blanks


class Roles(NamedTuple):
    """Column positions."""

    id: int | None  # None numbers the rows
    name: tuple[int, ...]  # several are joined, as a given and a family name are
    aliases: tuple[int, ...]
    context: tuple[int, ...]
    keys: dict[int, str | None]  # the type of each, or None for one that the user named
    site: int | None

    @property
    def all(self) -> set[int | None]:
        return {self.id, self.site, *self.name, *self.aliases, *self.context, *self.keys}


def find_id_column(table: RawTable, source: RecordSource) -> int | None:
    name = source.id_column or table.preset.id_column
    return table.position(name) if name else table.find("id")


def find_roles(table: RawTable, source: RecordSource) -> Roles:
    def positions(names: Sequence[str | None]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(table.position(name) for name in names if name))

    preset = table.preset
    name = positions(source.name_columns or [preset.column])
    rows = list(islice(table.rows(), _SAMPLE_ROWS))
    sample = [list(filter(None, column_text(cells))) for cells in zip(*rows, strict=True)]
    site = next(iter(positions([source.site_column])), None)
    keys = dict(_evident_keys(table, sample, name, site)) | dict.fromkeys(positions(source.keys))
    asked = positions(source.context or preset.context)
    roles = Roles(
        find_id_column(table, source),
        name,
        tuple(p for p in positions([source.alias_column or preset.alias_column]) if p not in keys),
        tuple(p for p in asked if p not in keys),
        keys,
        site,
    )
    roles = roles._replace(context=(*roles.context, *_unasked_context(table, roles, bool(asked))))
    return roles if name else _with_every_text_column(table, roles, sample)


def is_about_standing(header: str) -> bool:
    return header_key(header) in _STANDING_HEADERS


def is_changeable(header: str) -> bool:
    """Whether the site may rightly differ from the table in it, as in a price."""
    return _CHANGEABLE_HEADER.search(header_key(header)) is not None


def is_maker(header: str) -> bool:
    return header_key(header) in _MAKER_HEADERS


def _evident_keys(
    table: RawTable, sample: _Sample, name: tuple[int, ...], site: int | None
) -> Iterator[tuple[int, str | None]]:
    for position, (header, values) in enumerate(zip(table.header, sample, strict=False)):
        is_name = name == (position,)
        if position != site and (is_name or header_key(header) != _OUR_OWN_HEADER):
            found = evident_type(header, values)
            if found or (is_name and are_codes(values)):
                yield position, found or "code"


def _unasked_context(table: RawTable, roles: Roles, has_context: bool) -> Iterator[int]:
    """A maker is context also where it is a part of the name, since a site may leave it out."""
    keys = [header_key(header) for header in table.header]
    groups = [_MAKER_HEADERS] if has_context else [_YEAR_HEADERS, _AUTHOR_HEADERS, _MAKER_HEADERS]
    for headers in (*groups, *([header] for header in _STANDING_HEADERS)):
        position = next((p for p, key in enumerate(keys) if key in headers), None)
        part_of_name = headers == _MAKER_HEADERS and len(roles.name) > 1
        taken = {roles.id, *roles.context, *(() if part_of_name else roles.name)}
        if position is not None and position not in taken:
            yield position


def _with_every_text_column(table: RawTable, given: Roles, sample: _Sample) -> Roles:
    """Take the likeliest column as the names, and search the other text columns as well."""
    if given.id is None and len(table.header) > 1 and table.header[0].isdigit():
        raise InputError(
            f"{table.label} seems to have no header: it begins with {', '.join(table.header[:2])}. "
            "Add a first row that names the columns, such as id,name."
        )
    if not sample:
        raise InputError(f"{table.label} has a header but no rows.")
    distinct_share = {
        position: len(set(values)) / len(values)
        for position, values in enumerate(sample)
        if position not in given.all and _is_text(values)
    }
    if not distinct_share:
        return _without_text_columns(table, given, sample)
    keys = {header_key(table.header[position]): position for position in distinct_share}
    name = _name_columns(keys) or (max(distinct_share, key=distinct_share.__getitem__),)
    others = [position for position in distinct_share if position not in name]
    naming = [
        position
        for position in others
        if distinct_share[position] >= _NAMING_DISTINCT_SHARE
        and not _CONTEXT_HEADER.search(header_key(table.header[position]))
        and not is_changeable(table.header[position])
    ]
    describing = [position for position in others if position not in naming]
    return given._replace(
        name=name, aliases=(*given.aliases, *naming), context=(*given.context, *describing)
    )


def _without_text_columns(table: RawTable, given: Roles, sample: _Sample) -> Roles:
    """A table may be just one of authors or of brands, or just one of keys."""
    worded = [position for position in given.context if _is_text(sample[position])]
    if name := next(iter([*([p] for p in worded), *([p] for p in given.keys)]), None):
        return given._replace(
            name=(*name,), context=tuple(p for p in given.context if p not in name)
        )
    raise InputError(f"{table.label} has no column of text. Name one with --column.")


def _is_text(values: Sequence[str]) -> bool:
    wordy = sum(
        len(value) <= _LONGEST_NAME and bool(_WORDS.search(value)) and not _ADDRESS.fullmatch(value)
        for value in values
    )
    return wordy * 2 > len(values)


def _name_columns(keys: dict[str, int]) -> tuple[int, ...]:
    def first(headers: Sequence[str]) -> tuple[int, ...]:
        return tuple(keys[header] for header in headers if header in keys)[:1]

    parts = first(_GIVEN_NAME_HEADERS) + first(_FAMILY_NAME_HEADERS)
    if len(parts) == 2:  # Beside these, "title" is "Dr" or "Professor".
        return first(_NAME_HEADERS[:2]) or parts
    endings = [key for ending in _NAME_ENDINGS for key in keys if key.endswith(ending)]
    return first(_NAME_HEADERS) or first(endings)
