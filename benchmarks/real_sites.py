"""The real site programs of `benchmarks/sites`, each of which runs in its own environment."""

from __future__ import annotations

import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from linkcrawl.analysis.evaluation.attributes import Fact

_SCRIPTS = Path(__file__).parent / "sites"


class Program(NamedTuple):
    page_size: int  # 0 if listings are not paged
    item_pattern: str  # for the paper's method alone
    floor: int | None = None  # given where not all listings have that page size


PROGRAMS = {
    # A table with facets and a cursor.
    "datasette_cars": Program(20, r"/garage/cars/\d+$"),
    # Filters beside sort and tool links.
    "django_admin_penguins": Program(20, r"/penguin/\d+/change/"),
    # A shop with a category tree.
    "oscar_cars": Program(20, r"/catalogue/[\w-]+_\d+/$"),
    # Tags on index pages.
    "pelican_cars": Program(10, r"/cars/\d+\.html$"),
    # Categories that are tiles.
    "cartridge_cars": Program(12, r"/shop/product/"),
    # A pager that a script turns.
    "shuup_cars": Program(12, r"/p/\d+-"),
    # A Chinese shop with no pager.
    "baykeshop_cars": Program(20, r"/spu/\d+/$"),
    # State in every link.
    "kerko_books": Program(20, r"[/=]WORK\d+$"),
    # Many pages that are no items.
    "mediawiki_cars": Program(50, r"/index\.php/[^:]+_no\._\d+$"),
    # Sort orders in the path.
    "calibre_web_books": Program(24, r"/book/\d+$"),
    # Filters in a form.
    "rest_framework_cars": Program(20, r"/cars/\d+/$"),
    # Rows for cards.
    "tables2_cars": Program(25, r"/cars/\d+/$"),
    # Listings that are not paged.
    "hugo_cars": Program(0, r"/posts/car-\d+/$", floor=21),
    # Values that only item pages link to.
    "trac_cars": Program(100, r"/ticket/\d+$"),
}


class KnownSite(NamedTuple):
    """A running site with its answers."""

    name: str
    start: str
    truth: list[Fact]
    floor: int
    item_pattern: str
    unjudged: frozenset[str] = frozenset()  # items that come or go during the crawl


def script_command(name: str, port: int, workdir: Path) -> list[str]:
    """What starts a program. It writes `truth.csv` in `workdir`, and prints `ready <start URL>`."""
    restart = workdir / name / "serve"  # left by a script whose site can be served as it is
    if restart.exists():
        return [str(restart)]
    uv = shutil.which("uv") or shutil.which("uv", path=Path(sys.executable).parent)
    if uv is None:
        sys.exit("The real sites are installed by uv. Run: pip install uv")
    # A copy gives the same data from any checkout, and uv keeps one environment for each path.
    script = workdir / f"{name}.py"
    if not script.exists():
        for source in _SCRIPTS / "site_kit.py", _SCRIPTS / script.name:
            shutil.copy(source, workdir)
    flags = [f"--port={port}", f"--truth={workdir / 'truth.csv'}", f"--workdir={workdir}"]
    return [uv, "run", "--quiet", "--script", str(script), *flags]


def floor(truth: list[Fact], page_size: int) -> int:
    """The listing pages needed to read the whole catalogue once, and each value once."""
    sizes = [len({url for url, _, _ in truth}), *Counter(fact[1:] for fact in truth).values()]
    return sum(-(-size // page_size) for size in sizes)
