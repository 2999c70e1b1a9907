"""`linkcrawl demo`: both jobs on practice sites, with nothing to set up."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

import linkcrawl
from linkcrawl.cli.display import progress_display, say, suggest
from linkcrawl.locations import DEFAULT_STORE, STORE_VARIABLE
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError


@click.command("demo", short_help="Try both jobs on three practice sites.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="linkcrawl-demo",
    show_default=True,
    help="Where the results, their right answers and the report are written.",
)
@click.option(
    "--store",
    metavar="PATH|URL",
    envvar=STORE_VARIABLE,
    show_envvar=True,
    help="The store: an SQLite file, or an SQLAlchemy URL. Default: demo.db in the folder.",
)
@click.option("--no-browser", is_flag=True, help="Leave out the shop that needs a browser.")
def command(folder: Path, store: str | None, no_browser: bool) -> None:
    """Serve a shop, a department and a film site on this machine, crawl them, and run both jobs.

    The sites are generated, so their right answers are known, and each result is scored against
    them. Nothing is requested from any other machine. With the browser extra installed, a shop
    that a script drives is crawled too.

    \b
    Examples:
      linkcrawl demo
      linkcrawl demo --store postgresql://localhost/crawls
    """
    from linkcrawl.demo import tour
    from linkcrawl.demo.department import Department
    from linkcrawl.demo.films import FilmSite

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {folder}: {error.strerror}. Give another --folder."
        ) from None
    store, report = store or str(folder / "demo.db"), folder / "report.html"
    visits: dict[str, Callable[[linkcrawl.Store, Path], tour.Stop]] = {
        "A shop: what do its filters know about each item?": tour.find_shop_attributes,
        "A department: which page is whose?": partial(
            tour.map_site, name="people", site=Department(), extract=["email", "phone", "zip"]
        ),
        "A film site: which page is which film?": partial(
            tour.map_site, name="films", site=FilmSite()
        ),
    }
    if not no_browser and find_spec("scrapy_playwright"):
        visits["A shop of buttons: what do they know?"] = tour.work_scripted_shop
    stops = []
    for question, visit in visits.items():
        click.secho(question, bold=True)
        with progress_display() as progress, linkcrawl.Store(store, progress=progress) as opened:
            stops.append(visit(opened, folder))
        for line in (*stops[-1].lines, ""):
            click.echo(f"  {printable(line)}".rstrip())
    with linkcrawl.Store(store) as opened:
        notes = opened.report(report, [s.crawl for s in stops], truth=[s.truth for s in stops])
    say(*notes, f"Wrote the results to {folder}. Browse them with their evidence in the report:")
    say(f"  {report.resolve().as_uri()}")
    suggest(
        DEFAULT_STORE,
        ("attributes https://shop.example/ -o items.csv", "a shop of your choice"),
        ("map https://site.example/ --records table.csv -o pages.csv", "your own table"),
    )
