"""JSON Lines, and a JSON file that is one list of objects."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from linkcrawl.analysis.mapping.records.encoding import open_text
from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.analysis.mapping.records.raw import RawTable, Row
from linkcrawl.pipelines.errors import InputError


def json_table(file: InputFile, encoding: str, *, one_list: bool) -> RawTable:
    """The columns are the keys of all objects, in the order of their first appearance."""

    def objects() -> Iterator[dict[str, Any]]:
        for place, value in (_list_entries if one_list else _lines)(file, encoding):
            if not isinstance(value, dict):
                raise InputError(f"{place} of {file.label} is not a JSON object.")
            if value:
                yield value

    keys: dict[str, Any] = {}
    for entry in objects():
        keys.update(entry)
    if not keys:
        raise InputError(f"{file.label} is empty.")

    def rows() -> Iterator[Row]:
        return ([entry.get(key) for key in keys] for entry in objects())

    return RawTable(file.label, list(keys), rows)


def _lines(file: InputFile, encoding: str) -> Iterator[tuple[str, Any]]:
    with open_text(file, encoding) as text:
        for number, line in enumerate(text, 1):
            if line.strip():
                yield f"Line {number}", _parse(line, file, number)


def _list_entries(file: InputFile, encoding: str) -> Iterator[tuple[str, Any]]:
    with open_text(file, encoding) as text:
        entries = _parse(text.read(), file, 1)
    return ((f"Entry {number}", entry) for number, entry in enumerate(entries, 1))


def _parse(text: str, file: InputFile, first_line: int) -> Any:
    try:
        return json.loads(text.rstrip())
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(
            f"Line {line:,} of {file.label} is not valid JSON ({getattr(error, 'msg', error)}). "
            "Give one object on each line, or one list of objects."
        ) from error
