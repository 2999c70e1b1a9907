"""Stores of the practice sites, and a way to run a command on them, without any socket."""

from __future__ import annotations

import csv
import io
from pathlib import Path

from click.testing import CliRunner, Result

from linkcrawl.cli import main
from linkcrawl.demo.server import Site
from linkcrawl.pipelines.store import Store
from tests.support.practice import every_page
from tests.support.stores import fill


def add_crawl(path: Path, site: Site, start: str, kind: str) -> None:
    with Store.open(path, create=True) as store:
        fill(store, every_page(site, start), start=start, kind=kind)


def run(*arguments: object, exit_code: int = 0, stdin: str | None = None) -> Result:
    result = CliRunner().invoke(
        main, [str(each) for each in arguments], stdin, catch_exceptions=False
    )
    assert result.exit_code == exit_code, result.stderr
    return result


def rows_of(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))
