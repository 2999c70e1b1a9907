import gc
import mmap
import os

import numpy as np
import pytest
from distributed import Client, LocalCluster

from linkcrawl.analysis.distributed import cluster_reader
from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.sharing.shared import derive, share
from linkcrawl.demo.films import FilmSite
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Store
from tests.support.mapping import practice
from tests.support.stores import at, fill, page_at, stored


@pytest.fixture(scope="module")
def client():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **addresses) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "linkcrawl.db", create=True) as store:
        yield store


def test_a_worker_builds_a_value_and_the_command_maps_it(client, store):
    def in_degrees(site):
        return os.getpid(), site, np.diff(site.offsets)

    crawl = fill(store, [page_at("/", "/a", "/b"), page_at("/a", "/b", title="A")])
    with cluster_reader(store, crawl, client.scheduler.address) as reader:
        builder, site, degrees = derive(reader, in_degrees, SiteGraph.shared(reader)).open(reader)
        assert builder != os.getpid()
        assert site is SiteGraph.of(reader)
        assert dict(zip(site.urls, degrees, strict=True)) == {at("/"): 0, at("/a"): 1, at("/b"): 2}
        assert site.stored.titles([list(site.urls).index(at("/a"))]) == [("A", "")]
        while isinstance(degrees, np.ndarray):
            degrees = degrees.base
        assert isinstance(degrees.obj, mmap.mmap)


def test_a_run_gives_the_same_outcome_and_leaves_nothing_behind(client, store, tmp_path):
    def graphs():
        gc.collect()
        return sum(isinstance(each, SiteGraph) for each in gc.get_objects())

    local, source = practice(tmp_path, FilmSite(0, 20))
    alone = map_pages(local, source, MapOptions())
    with cluster_reader(store, local.crawl, client.scheduler.address) as reader:
        assert map_pages(reader, source, MapOptions()) == alone
        assert list(client.run(graphs).values()) != [0]
    assert sum(row.status == "matched" for row in alone.rows) > 10
    assert list(client.run(graphs).values()) == [0]
    assert not reader.shared_folder.exists()


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    reader = stored(tmp_path, [page_at("/")])
    reader.shared_folder = tmp_path / "gone"
    with pytest.raises(LinkcrawlError, match=r"Cannot write to .*gone: No such file"):
        share(reader, [1])
