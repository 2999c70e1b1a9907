"""Run the real command line on a site whose answers are known, and score what it writes."""

from __future__ import annotations

import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import LINKCRAWL, measured
from benchmarks.real_sites import KnownSite
from linkcrawl.analysis.evaluation.attributes import AttributeScore, read_facts, score, sweep
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop
from linkcrawl.pipelines.store import Store

# A replayed site may have to be started, or even installed, to answer a request.
_CRAWL_FLAGS = ("--skip-item-pages", "--delay", "0", "-s", "DOWNLOAD_TIMEOUT=900")


class Trial(NamedTuple):
    score: AttributeScore
    requests: int
    peak_mb: float


class PaperTrial(NamedTuple):
    score: AttributeScore
    requests: int
    threshold: int


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="linkcrawl-accuracy-") as folder:
        yield Path(folder)


@contextmanager
def generated_site(shop: Shop) -> Iterator[KnownSite]:
    with serve(shop) as base:
        yield KnownSite(
            shop.options.style,
            base + shop.start_path,
            shop.truth(base),
            shop.floor,
            shop.item_pattern,
            frozenset(shop.unsteady(base)),
        )
    if shop.acted:
        raise AssertionError(f"The crawl followed a link that acts: {shop.acted[0]}")


def guided(site: KnownSite) -> Trial:
    """The default method, from the start URL alone."""
    with scratch() as folder:
        return analysed(site, folder / "crawl.db", site.start, *_CRAWL_FLAGS)


def analysed(site: KnownSite, store: Path, *arguments: str) -> Trial:
    output = store.with_suffix(".csv")
    usage = measured([*LINKCRAWL, "attributes", *arguments, "--store", store, "-o", output])
    found = (fact for fact in read_facts(output) if fact[0] not in site.unjudged)
    return Trial(score(site.truth, found), _requests(store), usage.peak_mb)


def published(site: KnownSite, max_pages: int) -> PaperTrial:
    """The paper's method, given the item pattern and an exhaustive crawl of limited size."""
    with scratch() as folder:
        crawl_fully(site, folder / "crawl.db", max_pages)
        return at_best_threshold(site, folder / "crawl.db")


def crawl_fully(site: KnownSite, store: Path, max_pages: int) -> None:
    flags = ["--strategy", "full", "--items", site.item_pattern, "--max-pages", str(max_pages)]
    measured([*LINKCRAWL, "crawl", "facets", site.start, *flags, *_CRAWL_FLAGS, "--store", store])


def at_best_threshold(site: KnownSite, store: Path) -> PaperTrial:
    """The threshold is picked with the truth in hand, which flatters the method."""
    with Store.open(store) as opened:
        reader = opened.reader(opened.crawl())
        scores = dict(sweep(reader, ItemRule(site.item_pattern), site.truth))
    best = max(scores, key=lambda d: scores[d].precision * scores[d].recall)
    return PaperTrial(scores[best], _requests(store), best)


def copy_with_holes(site: KnownSite, whole: Path, copy: Path, share: float, seed: int) -> None:
    """Copy a crawl, less a random `share` of its listing pages. The start page stays."""
    with Store.open(whole) as source, Store.open(copy, create=True) as target:
        crawl = source.crawl()
        pages = list(source.reader(crawl).pages())
        listings = sorted(
            page.url
            for page in pages
            if page.url != site.start
            and any(re.search(site.item_pattern, link.target) for link in page.links())
        )
        lost = set(random.Random(seed).sample(listings, round(share * len(listings))))
        options = {**crawl.options, "items": None}  # The default method finds items unaided.
        with target.writer(target.create_crawl(crawl.kind, crawl.start_urls, options)) as writer:
            for page in pages:
                if page.url not in lost:
                    writer.add(page)
            writer.count("requests", len(pages) - len(lost))
            writer.finish()


def _requests(store: Path) -> int:
    with Store.open(store) as opened:
        return int(opened.stats(opened.crawl())["requests"])
