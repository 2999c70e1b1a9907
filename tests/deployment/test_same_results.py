"""Neither the database nor a Dask cluster changes an answer."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner
from distributed import Client

import linkcrawl
from linkcrawl.analysis.distributed import cluster, cluster_reader
from linkcrawl.analysis.distributed.reader import ClusterReader
from linkcrawl.analysis.facets import readings
from linkcrawl.cli import main
from linkcrawl.demo.department import Department
from linkcrawl.demo.films import FilmSite
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store import Store
from tests.support.compose import NativeStack
from tests.support.crawls import dead_address
from tests.support.services import PATIENCE_SECONDS
from tests.support.stores import at, fill, page_at

pytestmark = pytest.mark.services


class PracticeSites:
    """The demo's three kinds of site, as crawls 1 to 3 of a store. The 4th is exhaustive."""

    def __init__(self, folder: Path, servers: ExitStack) -> None:
        shop = Shop(ShopOptions(items=60))
        self._crawls = [("facets", servers.enter_context(serve(shop)) + shop.start_path)]
        tiny = Shop(ShopOptions(items=60, filters=2, values=3))
        self._tiny = servers.enter_context(serve(tiny)) + tiny.start_path
        self._records = []
        for number, site in enumerate((Department(), FilmSite())):
            self._crawls.append(("site", servers.enter_context(serve(site)) + site.start_path))
            site.write_records(path := folder / f"{number}.csv")
            source = linkcrawl.RecordSource(
                str(path), site.name_column, context=site.context_columns
            )
            self._records.append(source)

    def crawl(self, location: str) -> str:
        with linkcrawl.Store(location) as store:
            for spider, url in self._crawls:
                store.crawl(linkcrawl.CrawlOptions(spider=spider, urls=[url], delay=0))
            store.crawl(
                linkcrawl.CrawlOptions(spider="facets", urls=[self._tiny], strategy="full", delay=0)
            )
        return location

    def results(self, location: str, dask: str | None = None) -> list[list[Any]]:
        paper = linkcrawl.MapOptions(method="paper")
        with linkcrawl.Store(location) as store:
            results: list[list[Any]] = [
                store.attributes(1, dask=dask).rows,
                store.attributes(4, method="paper", dask=dask).rows,
                store.map(self._records[0], crawl=2, dask=dask).rows,
                store.map(self._records[0], paper, crawl=2, dask=dask).rows,
                store.map(self._records[1], crawl=3, dask=dask).rows,
            ]
        assert all(len(rows) > 20 for rows in results)
        return results


@pytest.fixture(scope="module")
def sites(tmp_path_factory: pytest.TempPathFactory) -> Iterator[PracticeSites]:
    with ExitStack() as servers:
        yield PracticeSites(tmp_path_factory.mktemp("records"), servers)


@pytest.fixture(scope="module")
def in_sqlite(sites: PracticeSites, tmp_path_factory: pytest.TempPathFactory) -> str:
    return sites.crawl(str(tmp_path_factory.mktemp("store") / "linkcrawl.db"))


def test_the_demo_gives_the_same_results_on_both_databases(
    tmp_path: Path, postgres_url: str
) -> None:
    def results(name: str, store: str) -> dict[str, str]:
        arguments = ["demo", "--no-browser", "--folder", str(tmp_path / name), "--store", store]
        assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
        tables = (tmp_path / name).glob("*.csv")
        return {t.name: re.sub(r"127\.0\.0\.1:\d+", "site", t.read_text("utf-8")) for t in tables}

    on_sqlite = results("sqlite", str(tmp_path / "demo.db"))
    assert (
        sum(",matched," in table or ",interaction," in table for table in on_sqlite.values()) >= 3
    )
    assert results("postgresql", postgres_url) == on_sqlite


def test_two_dask_workers_give_the_results_of_one_process(
    sites: PracticeSites, in_sqlite: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setenv(cluster.SHARED_VARIABLE, str(shared))
    stack = NativeStack(tmp_path, {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)})
    address = f"tcp://127.0.0.1:{stack.ports['8786']}"
    with ExitStack() as services:
        services.enter_context(stack.up("dask-scheduler"))
        for _ in range(2):
            stack.ports.pop("8788", None)
            services.enter_context(stack.up("dask-worker"))
        client = services.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=PATIENCE_SECONDS)
        assert sites.results(in_sqlite, address) == sites.results(in_sqlite)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        with linkcrawl.Store(in_sqlite) as store:
            idle = store.attributes(1, dask=address)
    assert "Dask was left idle" in idle.notes[-1]
    assert len(done) == 2 and min(done.values()) > 0
    assert list(shared.iterdir()) == []


def test_workers_read_the_listings_and_item_pages_that_a_crawl_has_not(
    in_sqlite: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    sent, send = set(), ClusterReader.spread

    def noting(reader: Any, function: Any, parts: Any) -> Any:
        sent.add(function.args[0].func.__module__.rpartition(".")[2])
        return send(reader, function, parts)

    with linkcrawl.Store(in_sqlite) as store:
        alone = store.attributes(1).rows
        monkeypatch.setattr(readings, "_code_version", lambda: "a later one")
        monkeypatch.setattr(ClusterReader, "spread", noting)
        monkeypatch.setattr(cluster, "LocalCluster", partial(cluster.LocalCluster, n_workers=2))
        assert store.attributes(1, dask="local").rows == alone
    assert sent == {"views", "item_records"}


def test_a_local_cluster_maps_in_order_and_passes_errors_on(tmp_path: Path) -> None:
    def title(reader: Any, part: tuple[str, int]) -> str:
        if part[1] < 0:
            raise InputError("No such page.")
        return str(reader.get([at(f"/{part[1]}")]).popitem()[1].title)

    with Store.open(tmp_path / "linkcrawl.db", create=True) as store:
        crawl = fill(store, [page_at(f"/{number}", title=str(number)) for number in range(30)])
        with cluster_reader(store, crawl, "local") as reader:
            parts = [("page", number) for number in range(30)]
            assert list(reader.map(title, parts)) == [str(number) for number in range(30)]
            with pytest.raises(InputError, match="No such page"):
                list(reader.map(title, [("page", -1)]))


def test_a_sent_part_needs_no_export_and_leaves_no_file(tmp_path: Path) -> None:
    with Store.open(tmp_path / "linkcrawl.db", create=True) as store:
        crawl = fill(store, [page_at("/")])
        with cluster_reader(store, crawl, "local") as reader:
            assert list(reader.spread(len, ["x" * n for n in range(30)])) == list(range(30))
            assert reader.page_urls() == [at("/")] and reader.shared_folder is not None
            assert not list(reader.shared_folder.iterdir())


def test_a_wrong_address_is_explained(in_sqlite: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with linkcrawl.Store(in_sqlite) as store, dead_address() as url:
        with pytest.raises(LinkcrawlError, match="No Dask scheduler answers"):
            store.attributes(dask=url.replace("http", "tcp"))
        with pytest.raises(InputError, match="takes 'local' or an address"):
            store.attributes(dask=url)
