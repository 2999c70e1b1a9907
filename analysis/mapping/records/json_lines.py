"""JSON Lines, and a JSON file that is one list of objects."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.raw import RawTable, Row
from linkcrawl.analysis.mapping.records.text_lines import LONGEST_LINE, text_lines
from linkcrawl.pipelines.errors import InputError

# In characters. A list is parsed whole, into about ten times as many bytes.
_LONGEST_LIST = 256_000_000


def json_table(file: InputFile) -> RawTable:
    """The columns are the keys of all objects, in the order of their first appearance."""

    def objects() -> Iterator[dict[str, Any]]:
        for place, value in _values(file):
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


def _values(file: InputFile) -> Iterator[tuple[str, Any]]:
    lines = text_lines(file, _LONGEST_LIST if file.extension == "json" else LONGEST_LINE)
    is_first = True
    for number, line in enumerate(lines, 1):
        if is_first and line.lstrip().startswith("["):
            entries = _parse(_whole_list(line, lines, file), file, number)
            yield from ((f"Entry {n}", entry) for n, entry in enumerate(entries, 1))
        elif line.strip():
            is_first = False
            yield f"Line {number}", _parse(line, file, number)


def _whole_list(first_line: str, rest: Iterator[str], file: InputFile) -> str:
    lines, size = [first_line], len(first_line)
    for line in rest:
        lines.append(line)
        size += len(line)
        if size > _LONGEST_LIST:
            raise InputError(
                f"The list in {file.label} is over the limit of {_LONGEST_LIST:,} characters. "
                "Save it as JSON Lines, with one object on each line."
            )
    return "".join(lines)


def _parse(text: str, file: InputFile, first_line: int) -> Any:
    try:
        return json.loads(text.rstrip())
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(
            f"Line {line:,} of {file.label} is not valid JSON ({getattr(error, 'msg', error)}). "
            "Give one object on each line, or one list of objects."
        ) from error
