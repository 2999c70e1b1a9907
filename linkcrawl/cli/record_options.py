"""The flags that say where the user's records are."""

from __future__ import annotations

import functools
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

_OPTIONS = (
    click.option(
        "--records",
        "location",
        metavar="FILE|DB-URL",
        required=True,
        help="CSV, TSV, xlsx, JSON Lines, Parquet, a DBLP or IMDb dump, or an SQLAlchemy URL.",
    ),
    click.option(
        "--column",
        metavar="NAME",
        multiple=True,
        help="The column of names. Repeat it to join several, such as brand and model. "
        "Default: every text column.",
    ),
    click.option(
        "--id-column",
        metavar="NAME",
        help="The column of ids. Default: id, else the primary key, else the row number.",
    ),
    click.option("--alias-column", metavar="NAME", help="Other names, separated by |."),
    click.option(
        "--context",
        metavar="NAME",
        multiple=True,
        help="A column that tells namesakes apart, such as affiliation or year. Repeatable.",
    ),
    click.option(
        "--key",
        "keys",
        metavar="NAME",
        multiple=True,
        help="A column of ISBNs, GTINs, DOIs, ORCIDs, SKUs, tickers, email addresses or websites. "
        "Repeatable. Evident ones are used unasked.",
    ),
    click.option(
        "--site-column",
        metavar="NAME",
        help="The column that ties each row to one of the crawl's sites: by its address, or by "
        "the column of that name in the --start-urls file.",
    ),
    click.option("--table", metavar="NAME", help="The database's table, or the workbook's sheet."),
    click.option(
        "--encoding",
        metavar="NAME",
        help="Of a text file, such as cp1252. Default: UTF-8, or what its byte-order mark says.",
    ),
    click.option(
        "--format",
        metavar="ENDING",
        help="Such as xlsx, jsonl or csv.gz. Default: the end of the file's name, else csv.",
    ),
    click.option(
        "--delimiter",
        metavar="CHARACTER|tab",
        help="What separates a CSV file's cells. Default: the one in its header.",
    ),
)
_FIELDS = (
    "column",
    "id_column",
    "alias_column",
    "context",
    "keys",
    "site_column",
    "table",
    "encoding",
    "format",
    "delimiter",
)


def record_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags to a command, which receives them as `records`, a `RecordSource`."""

    @functools.wraps(command)
    def gather(**parameters: Any) -> Any:
        from linkcrawl.analysis.mapping.records import RecordSource

        with _readable_twice(parameters.pop("location")) as location:
            source = RecordSource(location, **{name: parameters.pop(name) for name in _FIELDS})
            return command(records=source, **parameters)

    for option in reversed(_OPTIONS):
        option(gather)
    return gather


@contextmanager
def _readable_twice(location: str) -> Iterator[str]:
    """Copy a pipe to a file, since the records are read again after a crawl and for --joined."""
    if location != "-" and ("://" in location or not Path(location).is_fifo()):
        yield location
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "piped-records" + "".join(Path(location).suffixes))
        with click.open_file(location, "rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield str(copy)
