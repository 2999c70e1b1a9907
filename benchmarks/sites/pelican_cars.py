# /// script
# requires-python = ">=3.11"
# dependencies = ["pelican==4.12.0", "vega-datasets==0.9.0"]
# ///
"""A Pelican blog with one post per car of vega-datasets, in Pelican's default theme.

Facets: Categories (origin), Authors (make) and Tags (cylinders and year). They are flat: no page
combines two of them. The names are those of three index pages in the menu; next to a post they
read "In", "By" and "tags:". Listings print whole posts.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from html import escape
from pathlib import Path
from typing import Any

from pelican import Pelican, signals
from pelican.settings import read_settings
from site_kit import Run, cars, serve_folder


def write_posts(content: Path) -> None:
    """Write one HTML source file per car."""
    content.mkdir()
    for car in cars():
        fields = {
            "slug": str(car.number),
            "date": f"{car.year}-01-01 {car.number // 60:02}:{car.number % 60:02}",
            "category": car.origin,
            "author": car.name.split()[0],
            "tags": f"{car.cylinders} cylinders, {car.year}",
        }
        meta = "".join(f'<meta name="{k}" content="{escape(v)}">' for k, v in fields.items())
        (content / f"{car.number}.html").write_text(
            f"<html><head><title>{escape(car.name)}</title>{meta}</head>"
            f"<body><p>It weighs {car.pounds} pounds.</p></body></html>"
        )


def build(content: Path, output: Path) -> list[Any]:
    """Run Pelican and return the articles as Pelican itself parsed them."""
    articles: list[Any] = []

    def collect(generator: Any) -> None:
        articles.extend(generator.articles)

    signals.article_generator_finalized.connect(collect)
    overrides = {
        "PATH": str(content),
        "OUTPUT_PATH": str(output),
        "DELETE_OUTPUT_DIRECTORY": True,
        "SITENAME": "Garage",
        "TIMEZONE": "UTC",
        "DEFAULT_PAGINATION": 10,
        "ARTICLE_URL": "cars/{slug}.html",
        "ARTICLE_SAVE_AS": "cars/{slug}.html",
        "MENUITEMS": [
            (n, f"/{n.lower()}.html") for n in ("Categories", "Authors", "Tags", "Archives")
        ],
        "FEED_ALL_ATOM": None,
        "CATEGORY_FEED_ATOM": None,
        "AUTHOR_FEED_ATOM": None,
        "AUTHOR_FEED_RSS": None,
        "TRANSLATION_FEED_ATOM": None,
    }
    with redirect_stdout(sys.stderr):
        Pelican(read_settings(override=overrides)).run()
    return articles


def truth(articles: list[Any]) -> Iterator[tuple[str, str, str]]:
    for article in articles:
        path = f"/{article.url}"
        yield path, "Categories", article.category.name
        yield from ((path, "Authors", author.name) for author in article.authors)
        yield from ((path, "Tags", tag.name) for tag in article.tags)


def main() -> None:
    run = Run(__doc__)
    content, output = run.workdir / "content", run.workdir / "output"
    write_posts(content)
    run.write_truth(truth(build(content, output)))
    serve_folder(run, output)


if __name__ == "__main__":
    main()
