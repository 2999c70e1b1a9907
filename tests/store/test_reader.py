"""What goes into a store comes out of it."""

import random
from dataclasses import replace

import pytest

from linkcrawl.pipelines.items import Anchor, Block, Link, Page, Place, UrlState
from linkcrawl.pipelines.store import Store, batch, dictionaries, lookup, nodes, reader, writer
from tests.support.stores import at, fill, page_at, random_pages


@pytest.mark.parametrize("small_caches", [False, True])
def test_every_field_round_trips(
    store: Store, small_caches: bool, monkeypatch: pytest.MonkeyPatch
) -> None:
    if small_caches:
        for module in (nodes, dictionaries, lookup):
            monkeypatch.setattr(module, "_GENERATION", 2)
        for module in (batch, reader):
            monkeypatch.setattr(module, "_BLOCK_GENERATION", 2)
        monkeypatch.setattr(writer, "BATCH_PAGES", 3)
    pages = random_pages(seed=1, count=200)
    read = store.reader(fill(store, pages))
    assert {page.url: page for page in read.pages()} == {page.url: page for page in pages}
    assert read.page_urls() == [page.url for page in read.pages()]

    graph = read.graph()
    urls = list(graph.urls)
    assert len(set(urls)) == len(urls) == graph.size == len(graph.urls)
    for page in pages:
        node = urls.index(page.url)
        sources, indexes = graph.links_of([node])
        assert set(sources) <= {node}
        assert list(page.links()) == [
            Link(
                graph.urls[graph.targets[i]],
                graph.anchors[graph.anchor_ids[i]],
                graph.places[graph.place_ids[i]],
                graph.cards[graph.card_ids[i]],
            )
            for i in indexes
        ]
        assert (graph.status[node], graph.template[node]) == (page.status, page.template)
        assert graph.marked[node] == page.marked
        assert graph.titles([node]) == [(page.title, page.heading)]


def test_a_repeated_block_is_stored_and_read_once(store: Store) -> None:
    read = store.reader(fill(store, [page_at(f"/{n}", "/menu", "/help") for n in range(120)]))
    assert len({id(page.blocks[0]) for page in read.pages()}) == 1
    assert len(read.graph().targets) == 2
    assert store.stats(read.crawl)["links"] == 240


def test_nul_and_lone_surrogates_are_safe(store: Store) -> None:
    bad, mended = "a\0b\ud800", "a\ufffdb\ufffd"
    link = Link(at("/x"), Anchor(bad, "", 10**30, bad, bad), Place(bad, bad, bad, bad), (bad,))
    page = Page(at("/"), 200, bad, title=bad, heading=bad, data={bad: bad}, text=bad)
    page.blocks = (Block(1, (link,)),)
    [found] = store.reader(fill(store, [page])).pages()
    assert (found.title, found.heading, found.content_type) == (mended,) * 3
    assert (found.text, found.data) == (bad, {bad: bad})
    assert list(found.links()) == [
        Link(
            at("/x"),
            Anchor(mended, "", None, mended, mended),
            Place(mended, mended, mended, mended),
            ("a\0b\ufffd",),
        )
    ]


def test_a_url_longer_than_any_index_entry_is_stored(store: Store) -> None:
    url = at("/" + random.Random(0).randbytes(6000).hex())
    assert store.reader(fill(store, [page_at(url)])).get([url])[url] == page_at(url)


def test_get_follows_redirects_and_spellings(store: Store) -> None:
    pages = [
        page_at("/", "/old", "/team", "/unfetched"),
        page_at("/old", redirect="/older"),
        page_at("/older", redirect="/new"),
        page_at("/new"),
        page_at("/team/index.html"),
        page_at("/both"),
        page_at("/both/"),
        page_at("/dir", redirect="/dir/"),
        page_at("/loop/1", redirect="/loop/2"),
        page_at("/loop/2", redirect="/loop/1"),
        page_at("/go", redirect="http://other.test/"),
    ]
    expected = {
        "/old": "/new",
        "/old/": "/new",
        "/team": "/team/index.html",
        "/team/": "/team/index.html",
        "/both": "/both",
        "/both/": "/both/",
        **dict.fromkeys(["/dir", "/dir/", "/loop/1", "/go", "/unfetched", "/unknown"]),
    }
    found = store.reader(fill(store, pages)).get([*map(at, expected), "no URL\0"])
    assert found.pop("no URL\0") is None
    assert {url: page and page.url for url, page in found.items()} == {
        at(asked): answer and at(answer) for asked, answer in expected.items()
    }


def test_get_gives_the_page_fetched_and_not_its_canonical(store: Store) -> None:
    plain = page_at("/products/cap", title="Cap")
    sale = page_at("/sale/products/cap", title="Cap", canonical="/products/cap")
    only = page_at("/sale/products/hat", title="Hat", canonical="/products/hat")
    found = store.reader(fill(store, [plain, sale, only])).get([sale.url, at("/products/hat")])
    assert list(found.values()) == [sale, only]


def test_pages_can_leave_their_text_behind(store: Store) -> None:
    page = page_at("/", "/a", text="Hello", data={"basket": 1}, title="Home")
    read = store.reader(fill(store, [page]))
    assert list(read.pages(text=False)) == [replace(page, text="", data={})]


def test_a_reader_sees_what_is_committed_after_it_opened(store: Store) -> None:
    crawl = store.create_crawl("facets", [at("/")])
    read = store.reader(crawl)
    assert read.get([at("/")]) == {at("/"): None}
    assert read.graph().size == 1
    with store.writer(crawl) as write:
        write.add(page_at("/", "/a"))
        write.flush()
        assert read.get([at("/")]) == {at("/"): page_at("/", "/a")}
        assert read.states([at("/"), at("/a")]) == {
            at("/"): UrlState.FETCHED,
            at("/a"): UrlState.LINKED,
        }
        assert len(read.graph().targets) == 0
