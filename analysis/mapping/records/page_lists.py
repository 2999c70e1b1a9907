"""The files in which a user names pages: start URLs, destinations, and decisions on matches."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text, header_key
from linkcrawl.analysis.mapping.records.formats import is_delimited, open_file, open_source
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.loading import read_table
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.analysis.mapping.records.text_lines import text_lines
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import VARIANT_MARK
from linkcrawl.pipelines.urls import user_url

_ACCEPT = frozenset({"accept", "accepted", "yes", "y", "true", "1"})
_REJECT = frozenset({"reject", "rejected", "no", "n", "false", "0"})
# Our own CSV files put an apostrophe before an id that a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


class Decisions(NamedTuple):
    """Pairs of a normal URL and a record id."""

    accepted: tuple[tuple[str, str], ...] = ()
    rejected: tuple[tuple[str, str], ...] = ()  # an empty id rejects every record for the page


class StartUrls(NamedTuple):
    """The sites of one crawl, and the file that lists them."""

    urls: tuple[str, ...]
    path: Path

    def tie(self, source: RecordSource) -> tuple[RecordSource, tuple[tuple[str, str], ...]]:
        """The records with their site column, and what that column calls each start URL.

        Without a site column, it is the one that this file and the records both have, if any.
        """
        file = InputFile(self.path)
        headers = [] if _url_lines(file) else open_file(file, ["url"]).header
        column = source.site_column or _shared_column(headers, source, self.path)
        labels = read_table(file, ["url"], [column]) if headers and column else {}
        pairs = zip(labels.get("url", ()), labels.get(column or "", ()), strict=False)
        normal = tuple((_normal_url(url, self.path), label) for url, label in pairs if url)
        return replace(source, site_column=column), normal


def read_start_urls(path: str | os.PathLike[str]) -> StartUrls:
    """One URL a line, or a table with a `url` column."""
    return StartUrls(read_destinations(Path(path)), Path(path))


def _shared_column(headers: Sequence[str], source: RecordSource, path: Path) -> str | None:
    own = set(map(header_key, ("", "url", "id", "name", "title", *source.name_columns)))
    theirs = {header_key(header) for header in open_source(source).header} - own
    shared = [header for header in headers if header_key(header) in theirs]
    if len(shared) > 1:
        raise InputError(
            f"{path} and the records both have the columns {' and '.join(map(repr, shared))}. "
            "Say with --site-column which of them ties a row to its site."
        )
    return next(iter(shared), None)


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
        page, mark, variant = url.partition(VARIANT_MARK)
        verdicts[_normal_url(page, path) + mark + variant, _FORMULA_GUARD.sub("", record_id)] = (
            accept
        )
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
