"""The store as a crawl's memory: states, depths, the frontier, and failures."""

import random
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import psycopg
import pytest

from linkcrawl.extract import block_of
from linkcrawl.pipelines.items import Link, Page, UrlState
from linkcrawl.pipelines.store import Crawl, CrawlBusyError, CrawlState, Store, StoreError, nodes
from tests.support.services import END_OTHER_CONNECTIONS, POSTGRES_PASSWORD, wait_until
from tests.support.stores import at, fill, page_at


def random_site(seed: int, size: int) -> tuple[list[Page], dict[str, int]]:
    """Pages in random order, and the true depth of each URL that can be reached from /0."""
    rng = random.Random(seed)
    urls = [at(f"/{number}") for number in range(size + 10)]
    menus = [block_of([Link(url) for url in rng.sample(urls, 2)]) for _ in range(size // 4)]
    pages, graph = [], nx.DiGraph()
    for url in urls[:size]:
        if url != urls[0] and rng.random() < 0.15:
            pages.append(page_at(url, redirect=rng.choice(urls)))
            graph.add_edge(url, pages[-1].redirect, weight=0)
        else:
            own = block_of([Link(rng.choice(urls))])
            pages.append(Page(url, 200, blocks=(own, rng.choice(menus))))
            graph.add_edges_from([(url, link.target) for link in pages[-1].links()], weight=1)
    rng.shuffle(pages)
    return pages, nx.single_source_dijkstra_path_length(graph, urls[0])


def depths(store: Store, crawl: Crawl) -> dict[str, int]:
    rows = store.view("pages", crawl, ["url", "depth"])
    return {url: depth for url, depth in rows if depth is not None}


@pytest.mark.parametrize("seed", range(8))
def test_depth_is_the_shortest_distance_whatever_the_order(
    store: Store, seed: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    if seed % 2:
        monkeypatch.setattr(nodes, "_GENERATION", 3)
    pages, expected = random_site(seed, 80)
    rng = random.Random(seed)
    crawl = store.create_crawl("site", [at("/0")])
    for part in (pages[:30], pages[30:]):
        with store.writer(crawl) as writer:
            for page in part:
                writer.add(page)
                if rng.random() < seed / 8:
                    writer.flush()
    assert len(expected) > 20
    assert depths(store, crawl) == expected


def test_a_shorter_way_brings_a_url_inside_the_depth_limit(store: Store) -> None:
    crawl = store.create_crawl("site", [at("/")])
    with store.writer(crawl) as writer:
        assert writer.frontier(9) == [(at("/"), 0)]
        writer.add(page_at("/", "/a", "/b"), queue=[at("/a"), at("/b")])
        assert writer.frontier(1) == [(at("/a"), 1)]
        assert writer.frontier(1, exclude={at("/a")}) == [(at("/b"), 1)]
        writer.add(page_at("/a", "/c"), queue=[at("/c")])
        writer.add(page_at("/c", "/d", "/e"), queue=[at("/d"), at("/e")])
        assert writer.frontier(9, max_depth=2) == [(at("/b"), 1)]
        writer.add(page_at("/b", "/d"))
        writer.queue([at("/made-up")])
        assert writer.frontier(9, max_depth=2) == [(at("/d"), 2)]
        assert writer.frontier(9) == [(at("/d"), 2), (at("/e"), 3), (at("/made-up"), None)]
        writer.finish()
    assert store.stats(crawl)["skipped"] == {"too deep": 3}


def test_states_only_rise_and_failures_can_be_retried(store: Store) -> None:
    crawl = store.create_crawl("site", [at("/")])
    urls = passed, wanted, barred, broken, mended = [at(f"/{n}") for n in range(5)]
    with store.writer(crawl) as writer:
        writer.add(page_at("/", *urls), queue=urls[2:], skip=dict.fromkeys(urls[:2], "nofollow"))
        writer.skip(barred, "robots.txt")
        writer.fail(broken, "time-out")
        writer.fail(mended, "HTTP 503")
        writer.flush()
        writer.add(page_at(mended), queue=[at("/"), *urls[1:]], skip={wanted: "nofollow"})
        writer.count("requests", 4)
        assert writer.states([passed, wanted, barred, broken, mended]) == {
            passed: UrlState.SKIPPED,
            wanted: UrlState.QUEUED,
            barred: UrlState.SKIPPED,
            broken: UrlState.FAILED,
            mended: UrlState.FETCHED,
        }
    stats = store.stats(crawl)
    assert stats["skipped"] == {"nofollow": 1, "robots.txt": 1}
    assert (stats["state"], stats["failed"]) == ("stopped", {"time-out": 1})
    with store.writer(crawl) as writer:
        writer.queue([broken])
        assert writer.retry_failed() == 1
        assert writer.frontier(9) == [(wanted, 1), (broken, 1)]
        writer.fail(broken, "busy", 503)
        writer.count("requests")
    stats = store.stats(crawl)
    assert (stats["requests"], stats["failed"]) == (5, {"busy": 1})
    assert dict(store.view("pages", crawl, ["url", "status"]))[broken] == 503


def test_a_page_added_again_replaces_the_first(store: Store) -> None:
    crawl = store.create_crawl("site", [at("/")])
    with store.writer(crawl) as writer:
        writer.add(page_at("/", "/a", status=503))
        writer.flush()
        writer.add(page_at("/", "/b"))
    assert list(store.reader(crawl).pages()) == [page_at("/", "/b")]


def test_an_error_in_the_block_keeps_the_pages_and_fails_the_crawl(store: Store) -> None:
    crawl = store.create_crawl("site", [at("/")])
    with pytest.raises(RuntimeError), store.writer(crawl) as writer:
        writer.add(page_at("/"))
        raise RuntimeError("The renderer is down.")
    after = store.crawl(crawl.id)
    assert (after.state, after.note) == (CrawlState.FAILED, "The renderer is down.")
    assert store.page_count(crawl) == 1
    with pytest.raises(StoreError, match="closed"):
        writer.add(page_at("/late"))


HOLDER = """
import sys
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store
store = Store.open(sys.argv[1])
writer = store.writer(store.crawl())
for number in range(70):
    writer.add(Page(f"http://shop.test/{number}", 200))
print("holding", flush=True)
input()
"""


def test_a_crawl_has_one_writer_and_its_lock_dies_with_it(
    store: Store, store_location: str
) -> None:
    crawl = store.create_crawl("site", [at("/")])
    command = [sys.executable, "-c", HOLDER, store_location]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout and holder.stdout.readline() == b"holding\n"
        assert store.is_busy(crawl)
        with pytest.raises(CrawlBusyError, match="Another process is working on crawl 1"):
            store.writer(crawl)
        with pytest.raises(CrawlBusyError):
            store.delete(crawl)
        assert fill(store, [page_at("/other")]).finished
        holder.kill()
    wait_until(lambda: not store.is_busy(crawl), "the lock to be freed")
    assert store.page_count(crawl) >= 50
    store.writer(crawl).close()


def test_two_crawls_write_to_a_new_store_at_once(store_location: str) -> None:
    script = HOLDER.replace("open(sys.argv[1])", "open(sys.argv[1], create=True)")
    script = script.replace("store.crawl()", "store.create_crawl('site', [])")
    command = [sys.executable, "-c", script.replace("input()", "writer.finish()"), store_location]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    with Store.open(store_location) as store:
        assert [store.page_count(crawl) for crawl in store.crawls()] == [70, 70]


def test_a_full_disk_raises_and_loses_nothing_committed(tmp_path: Path) -> None:
    large = page_at("/a", "/b", text=random.Random(0).randbytes(1 << 20).hex())
    with Store.open(tmp_path / "linkcrawl.db", create=True) as store:
        crawl = store.create_crawl("site", [at("/")])
        writer = store.writer(crawl)
        writer.add(page_at("/", "/a"), queue=[at("/a")])
        writer.flush()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, limits[1]))
        try:
            with pytest.raises(StoreError, match="Cannot write to the store"):
                writer.add(large, queue=[at("/b")])
                writer.flush()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        for attempt in (lambda: writer.add(page_at("/c")), writer.finish):
            with pytest.raises(StoreError, match="Cannot write to the store"):
                attempt()
        with store.writer(crawl) as resumed:
            assert resumed.frontier(9) == [(at("/a"), 1)]


@pytest.mark.services
def test_a_lost_connection_raises_and_the_crawl_resumes(postgres_url: str) -> None:
    with Store.open(postgres_url, create=True) as store:
        crawl = store.create_crawl("site", [at("/")])
        with pytest.raises(StoreError) as raised, store.writer(crawl) as writer:
            writer.add(page_at("/", "/a"), queue=[at("/a")])
            writer.flush()
            with psycopg.connect(postgres_url) as other:
                other.execute(END_OTHER_CONNECTIONS)
            writer.add(page_at("/a"))
        assert POSTGRES_PASSWORD not in str(raised.value)
        with store.writer(crawl) as writer:
            assert writer.frontier(9) == [(at("/a"), 1)]


@pytest.mark.services
def test_several_writers_share_a_crawl(postgres_url: str) -> None:
    pages, expected = random_site(seed=3, size=300)
    with Store.open(postgres_url, create=True) as store:
        crawl = store.create_crawl("site", [at("/0")])

        def work(share: list[Page]) -> None:
            with Store.open(postgres_url) as own, own.writer(crawl, shared=True) as writer:
                for number, page in enumerate(share):
                    writer.add(page)
                    writer.count("requests")
                    if number % 3 == 0:
                        writer.flush()

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(work, [pages[:120], pages[100:220], pages[200:]]))
        assert {p.url: p for p in store.reader(crawl).pages()} == {p.url: p for p in pages}
        assert depths(store, crawl) == expected
        assert store.stats(crawl)["requests"] == 340
        with store.writer(crawl, shared=True), pytest.raises(CrawlBusyError):
            store.writer(crawl)
