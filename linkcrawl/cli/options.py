"""The options that many commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from linkcrawl import extras
from linkcrawl.locations import DEFAULT_STORE, STORE_VARIABLE
from linkcrawl.output import check_output, check_writable


class OutputFile(click.ParamType[Path | None]):
    """A path that is checked as the command line is read, so before any long work."""

    name = "file"

    def __init__(self, check: Callable[[Path], None], *, allow_dash: bool = False) -> None:
        self._check = check
        self._allow_dash = allow_dash

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Path | None:
        if self._allow_dash and value in ("-", "/dev/stdout"):
            return None
        path = Path(value).expanduser()
        self._check(path)
        return path


TABLE_FILE = OutputFile(check_output)
ANY_FILE = OutputFile(check_writable)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

store_option = click.option(
    "--store",
    metavar="PATH|URL",
    default=DEFAULT_STORE,
    envvar=STORE_VARIABLE,
    show_default=True,
    show_envvar=True,
    help="The store: an SQLite file, or an SQLAlchemy URL.",
)
crawl_option = click.option(
    "--crawl",
    type=click.IntRange(min=1),
    metavar="ID",
    help="Which crawl to use, as `linkcrawl crawls` lists them. Default: the latest that fits.",
)
output_option = click.option(
    "-o",
    "--output",
    type=OutputFile(check_output, allow_dash=True),
    help="Write to a .csv, .tsv, .jsonl, .parquet or .xlsx file, or for Excel to .excel.csv. "
    "Without it, a terminal gets a table and a pipe gets CSV.",
)


def _needs_dask(_: click.Context, __: click.Parameter, address: str | None) -> str | None:
    if address is not None:
        extras.require("distributed")
    return address


dask_option = click.option(
    "--dask",
    metavar="ADDRESS|local",
    callback=_needs_dask,
    help="Analyse on a Dask cluster: a scheduler's address, or local to start one.",
)
