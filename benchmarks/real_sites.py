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
    "datasette_cars": Program(20, r"/garage/cars/\d+$"),
    "django_admin_penguins": Program(20, r"/penguin/\d+/change/"),
    "oscar_cars": Program(20, r"/catalogue/[\w-]+_\d+/$"),
    "pelican_cars": Program(10, r"/cars/\d+\.html$"),
    "cartridge_cars": Program(12, r"/shop/product/"),
    "kerko_books": Program(20, r"[/=]WORK\d+$"),
    "mediawiki_cars": Program(50, r"/index\.php/[^:]+_no\._\d+$"),
    "rest_framework_cars": Program(20, r"/cars/\d+/$"),
    "shuup_cars": Program(12, r"/p/\d+-"),
    "wordpress_cars": Program(10, r"/\?p=\d+$"),
    "ablog_cars": Program(0, r"/posts/car-\d+\.html$", floor=21),
    "calibre_web_books": Program(24, r"/book/\d+$"),
    "hugo_cars": Program(0, r"/posts/car-\d+/$", floor=21),
    "mkdocs_cars": Program(10, r"/car-\d+/$", floor=69),
    "nikola_cars": Program(10, r"/posts/car-\d+/$", floor=69),
    "roundup_cars": Program(50, r"/issue\d+$"),
    "sqladmin_cars": Program(10, r"/car/details/\d+"),
    "tables2_cars": Program(25, r"/cars/\d+/$"),
    "trac_cars": Program(100, r"/ticket/\d+$"),
    "unfold_cars": Program(20, r"/car/\d+/change/"),
    "jazzmin_cars": Program(20, r"/car/\d+/change/"),
    "grappelli_cars": Program(20, r"/car/\d+/change/"),
    "admin_interface_cars": Program(20, r"/car/\d+/change/"),
    "jet_cars": Program(20, r"/car/\d+/change/"),
    "daisy_cars": Program(20, r"/car/\d+/change/"),
    "semantic_admin_cars": Program(20, r"/car/\d+/change/"),
    "hexo_cars": Program(10, r"/car-\d+/$"),
    "hexo_next_cars": Program(10, r"/car-\d+/$"),
    "hexo_butterfly_cars": Program(10, r"/car-\d+/$"),
    "hexo_fluid_cars": Program(10, r"/car-\d+/$"),
    "hexo_icarus_cars": Program(10, r"/car-\d+/$"),
    "hexo_keep_cars": Program(10, r"/car-\d+/$"),
    "mezzanine_cars": Program(5, r"/blog/[\w-]+/$"),
    "datasette_arrays_cars": Program(20, r"/garage/cars/\d+$"),
    "django_dates_cars": Program(20, r"/car/\d+/change/"),
    "puput_cars": Program(5, r"/car-\d+/$"),
    "docusaurus_cars": Program(10, r"/car-\d+/$"),
    "sphinx_tags_cars": Program(0, r"/car-\d+\.html$", floor=10),
    "pelican_simple_cars": Program(10, r"/car-\d+\.html$"),
    "pelican_reflex_cars": Program(10, r"/car-\d+\.html$"),
    "baykeshop_cars": Program(20, r"/spu/\d+/$"),
    "codered_cars": Program(10, r"/car-\d+/$"),
    "zinnia_cars": Program(10, r"/car-\d+/$"),
    "iommi_cars": Program(20, r"/cars/\d+/$"),
    "shaarli_cars": Program(20, r"/shaare/"),
    "chronicle_cars": Program(0, r"/Car_\d+\.html$", floor=32),
    "machina_cars": Program(20, r"/topic/[\w-]+/$"),
    "ikiwiki_cars": Program(0, r"/car-\d+/$", floor=9),
    "tinkerer_cars": Program(10, r"/car_\d+\.html$", floor=18),
    "mkdocs_blogging_cars": Program(0, r"/car-\d+/$", floor=2),
    "spirit_cars": Program(20, r"/topic/\d+/"),
    "hexo_stellar_cars": Program(10, r"/car-\d+/$"),
    "hexo_redefine_cars": Program(10, r"/car-\d+/$"),
    "wordpress_blocks_cars": Program(10, r"/\?p=\d+$"),
    "crispy_cars": Program(25, r"/cars/\d+/$"),
    "hexo_yun_cars": Program(10, r"/car-\d+/$"),
    "pelican_smallweb_cars": Program(10, r"/car-\d+\.html$"),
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
        for source in [*_SCRIPTS.glob("*_kit.py"), _SCRIPTS / script.name]:
            shutil.copy(source, workdir)
    flags = [f"--port={port}", f"--truth={workdir / 'truth.csv'}", f"--workdir={workdir}"]
    return [uv, "run", "--quiet", "--script", str(script), *flags]


def floor(truth: list[Fact], page_size: int) -> int:
    """The listing pages needed to read the whole catalogue once, and each value once."""
    sizes = [len({url for url, _, _ in truth}), *Counter(fact[1:] for fact in truth).values()]
    return sum(-(-size // page_size) for size in sizes)
