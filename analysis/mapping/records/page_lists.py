"""The files in which a user names pages: destinations, and decisions on matches."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.formats import is_delimited
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.loading import read_table
from linkcrawl.analysis.mapping.records.text_lines import text_lines
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import user_url

_ACCEPT = frozenset({"accept", "accepted", "yes", "y", "true", "1"})
_REJECT = frozenset({"reject", "rejected", "no", "n", "false", "0"})
# Our own CSV files put an apostrophe before an id that a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


class Decisions(NamedTuple):
    """Pairs of a normal URL and a record id."""

    accepted: tuple[tuple[str, str], ...] = ()
    rejected: tuple[tuple[str, str], ...] = ()  # an empty id rejects every record for the page


def read_destinations(path: Path) -> tuple[str, ...]:
    """One URL a line, or a table with a `url` column. The URLs keep the user's spelling."""
    file = InputFile(path)
    urls = _url_lines(file) or read_table(file, ["url"])["url"]
    destinations = tuple(dict.fromkeys(filter(None, urls)))
    if not destinations:
        raise InputError(f"{path} names no URL.")
    for url in destinations:
        _normal_url(url, path)
    return destinations


def read_decisions(path: Path) -> Decisions:
    """A table of `url`, `record_id` and `decision`. Of two rows on one pair, the later counts."""
    columns = read_table(path, ["url", "record_id", "decision"])
    verdicts: dict[tuple[str, str], bool] = {}
    for url, record_id, decision in zip(*columns.values(), strict=True):
        if not decision:
            continue
        if decision.lower() not in _ACCEPT | _REJECT:
            raise InputError(
                f"In {path}, the decision on {url} is {decision!r}. Write accept or reject."
            )
        accept = decision.lower() in _ACCEPT
        if accept and not record_id:
            raise InputError(f"In {path}, {url} is accepted without a record_id.")
        verdicts[_normal_url(url, path), _FORMULA_GUARD.sub("", record_id)] = accept
    accepted = tuple(pair for pair, accept in verdicts.items() if accept)
    record_of: dict[str, str] = {}
    for url, record_id in accepted:
        if record_of.setdefault(url, record_id) != record_id:
            raise InputError(
                f"In {path}, {url} is accepted for both {record_of[url]!r} and {record_id!r}."
            )
    return Decisions(accepted, tuple(pair for pair, accept in verdicts.items() if not accept))


def _url_lines(file: InputFile) -> list[str]:
    """The lines of a plain list, or none if the file is a table. A URL may hold commas."""
    if not is_delimited(file):
        return []
    lines = map(cell_text, text_lines(file))
    urls = [line.strip('"') for line in lines if line and not line.startswith("#")]
    # A first line such as "example.edu/ann" is a URL that lacks its scheme, not a header.
    return urls if urls and re.match(r"(?i)https?://|[\w-]+(?:\.[\w-]+)+(?:/|$)", urls[0]) else []


def _normal_url(url: str, path: Path) -> str:
    try:
        return user_url(url, routes=True)
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
