"""The highest peak memory of any process under Dask, against that of a run without it.

Each run is the whole command against a new cluster of four single-threaded workers, and must give
the same rows. `attributes` reads a generated shop whose crawl kept no readings, as with an archive.
`map` reads the generated campus of `map_at_scale`.
"""

from __future__ import annotations

import os
import resource
from pathlib import Path

from distributed import Client, LocalCluster

from benchmarks.measuring import LINKCRAWL, Figure, measured
from benchmarks.speed.campus import NAMES, PAGES
from benchmarks.speed.map_at_scale import prepare
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.profile.stated import Stated
from linkcrawl.demo.offline import crawl_offline
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.urls import Scope

SHOP_ITEMS = 10_000
_WORKERS = 4
_AIM = 0.6


def run_large(workdir: Path) -> list[Figure]:
    os.environ["LINKCRAWL_CACHE"] = str(workdir / "cache")
    return [attributes_figure(workdir), map_figure(workdir)]


def attributes_figure(workdir: Path, items: int = SHOP_ITEMS) -> Figure:
    _write_shop(store := workdir / "shop.db", items)
    command = ["attributes", "--store", str(store)]
    return _figure("dask_attributes_memory", command, f"{items:,} items", workdir)


def map_figure(workdir: Path, pages: int = PAGES, records: int = NAMES) -> Figure:
    store, table = workdir / "campus.db", workdir / "names.csv"
    prepare(workdir, pages, records)
    command = ["map", "--store", str(store), "--records", str(table), "--column", "name"]
    return _figure("dask_map_memory", command, f"{pages:,} pages, {records:,} records", workdir)


def _figure(key: str, command: list[str], work: str, workdir: Path) -> Figure:
    alone, shared = workdir / "alone.csv", workdir / "shared.csv"
    local = measured([*LINKCRAWL, *command, "-o", alone])
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=_WORKERS, threads_per_worker=1, **addresses) as cluster,
        Client(cluster) as client,
    ):
        usage = measured([*LINKCRAWL, *command, "-o", shared, "--dask", cluster.scheduler_address])
        worker = max(client.run(_peak_mb).values())
    if alone.read_bytes() != shared.read_bytes():
        raise RuntimeError(f"{key}: the rows differ with Dask.")
    note = (
        f"{work}: a worker {worker:.0f} MB, the command {usage.peak_mb:.0f} MB and "
        f"{usage.cpu_seconds:.0f} s; without Dask {local.peak_mb:.0f} MB and "
        f"{local.cpu_seconds:.0f} s"
    )
    return Figure(key, max(worker, usage.peak_mb) / local.peak_mb, "×", note, at_most=_AIM)


def _peak_mb() -> float:
    """Linux's own count, since the portable one starts from the parent process's peak."""
    status = Path("/proc/self/status")
    if not status.exists():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _write_shop(path: Path, items: int) -> None:
    shop = Shop(ShopOptions(items=items, filters=4, page_size=48))
    starts = [f"http://shop.test{shop.start_path}"]
    with (
        Store.open(path, create=True) as store,
        store.writer(store.create_crawl("facets", starts)) as writer,
    ):
        profile = SiteProfile(Scope(starts), ItemRule(), Stated())
        crawl_offline(shop, starts[0], profile, writer.add, item_pages=True)
        writer.finish()
