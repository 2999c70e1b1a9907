"""Deciding which column holds the ids, which the names, and which help to tell namesakes apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from linkcrawl.analysis.mapping.records.cells import column_text, header_key
from linkcrawl.analysis.mapping.records.raw import RawTable
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.errors import InputError

_SAMPLE_ROWS = 1_000
_NAME_HEADERS = ("name", "fullname", "title")  # likeliest first
# "The Long Tide (1987)" should find its year unasked.
_YEAR_HEADERS = ("year", "startyear", "releaseyear")
# No page states these, but they tell a well-known film from an episode or a short of its name.
_STANDING_HEADERS = ("titletype", "votes", "numvotes", "votecount")
_GIVEN_NAME_HEADERS = ("firstname", "givenname", "forename", "first")
_FAMILY_NAME_HEADERS = ("lastname", "familyname", "surname", "last")
_CONTEXT_HEADER = re.compile(
    "affil|depart|dept|institut|univers|organi[sz]|compan|city|country|year"
)
_WORDS = re.compile(r"[^\W\d_]{2}")
_ADDRESS = re.compile(r"\S*(?:@|://)\S*")
# A column names its records when nearly all its values differ. Otherwise it describes them.
_NAMING_DISTINCT_SHARE = 0.9
_LONGEST_NAME = 200  # Longer text is a description.


class Roles(NamedTuple):
    """Column positions."""

    id: int | None  # None numbers the rows
    name: tuple[int, ...]  # two for a given and a family name
    aliases: tuple[int, ...]
    context: tuple[int, ...]


def find_id_column(table: RawTable, source: RecordSource) -> int | None:
    name = source.id_column or table.preset.id_column
    return table.position(name) if name else table.find("id")


def find_roles(table: RawTable, source: RecordSource) -> Roles:
    preset = table.preset
    column = source.column or preset.column
    name = (table.position(column),) if column else ()
    alias_column = source.alias_column or preset.alias_column
    roles = Roles(
        find_id_column(table, source),
        name,
        (table.position(alias_column),) if alias_column else (),
        tuple(table.position(each) for each in source.context or preset.context),
    )
    if not roles.context:
        years = [p for p, header in enumerate(table.header) if header_key(header) in _YEAR_HEADERS]
        roles = roles._replace(context=tuple(p for p in years[:1] if p not in (roles.id, *name)))
    standing = [p for p, header in enumerate(table.header) if is_about_standing(header)]
    unused = (p for p in standing if p not in (roles.id, *name, *roles.context))
    roles = roles._replace(context=(*roles.context, *unused))
    return roles if name else _with_every_text_column(table, roles)


def is_about_standing(header: str) -> bool:
    return header_key(header) in _STANDING_HEADERS


def _with_every_text_column(table: RawTable, given: Roles) -> Roles:
    """Take the likeliest column as the names, and search the other text columns as well."""
    if given.id is None and len(table.header) > 1 and table.header[0].isdigit():
        raise InputError(
            f"{table.label} seems to have no header: it begins with {', '.join(table.header[:2])}. "
            "Add a first row that names the columns, such as id,name."
        )
    sample = list(islice(table.rows(), _SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{table.label} has a header but no rows.")
    taken = {given.id, *given.aliases, *given.context}
    distinct_share = {}
    for position, cells in enumerate(zip(*sample, strict=True)):
        values = [value for value in column_text(cells) if value]
        if position not in taken and _is_text(values):
            distinct_share[position] = len(set(values)) / len(values)
    if not distinct_share:
        raise InputError(f"{table.label} has no column of text. Name one with --column.")
    keys = {header_key(table.header[position]): position for position in distinct_share}
    name = _name_columns(keys) or (max(distinct_share, key=distinct_share.__getitem__),)
    others = [position for position in distinct_share if position not in name]
    naming = [
        position
        for position in others
        if distinct_share[position] >= _NAMING_DISTINCT_SHARE
        and not _CONTEXT_HEADER.search(header_key(table.header[position]))
    ]
    describing = [position for position in others if position not in naming]
    return Roles(given.id, name, (*given.aliases, *naming), (*given.context, *describing))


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
    return first(_NAME_HEADERS) or first([key for key in keys if key.endswith(_NAME_HEADERS)])
