"""Which URLs count as one page."""

from pathlib import Path

import pytest

from linkcrawl.pipelines.items import Page
from tests.support.stores import at, page_at, stored

CASES: dict[str, tuple[list[Page], dict[str, str]]] = {
    "redirect chain": (
        [page_at("/a", redirect="/b"), page_at("/b", redirect="/c"), page_at("/c")],
        {"/a": "/c", "/b": "/c"},
    ),
    "redirect off the site": (
        [page_at("/go", redirect="http://other.test/")],
        {"/go": "http://other.test/"},
    ),
    "redirect loop": ([page_at("/a", redirect="/b"), page_at("/b", redirect="/a")], {}),
    "redirect to itself": ([page_at("/a", redirect="/a")], {}),
    "spellings of a fetched page": (
        [page_at("/a/index.html", "/a", "/a/", "https://shop.test/a")],
        dict.fromkeys(["/a", "/a/", "https://shop.test/a"], "/a/index.html"),
    ),
    "spellings of a page never fetched": (
        [page_at("/", "/a/index.html", "/a/")],
        {"/a/index.html": "/a/"},
    ),
    "two spellings fetched": ([page_at("/a/"), page_at("/a")], {"/a/": "/a"}),
    "two spellings, one canonical": (
        [page_at("/a/", canonical="/a/"), page_at("/a", canonical="/a/")],
        {"/a": "/a/"},
    ),
    "spellings that show different pages": (
        [page_at("/a/", title="Index"), page_at("/a", title="Article")],
        {},
    ),
    "a spelling that is not found": ([page_at("/a", status=404), page_at("/a/")], {}),
    "redirect to a spelling never fetched": (
        [page_at("/a", redirect="/a/"), page_at("/", "/a/index.html")],
        {"/a": "/a/", "/a/index.html": "/a/"},
    ),
    "a spelling of a redirect": (
        [page_at("/old", redirect="/new"), page_at("/new", "/old/")],
        {"/old": "/new", "/old/": "/new"},
    ),
    "canonical of the same content": (
        [page_at("/p?from=list", canonical="/p", text="Cap"), page_at("/p", text="Cap")],
        {"/p?from=list": "/p"},
    ),
    "canonical in another folder": (
        [page_at("/sale/p/cap", canonical="/p/cap", text="Sale > Cap"), page_at("/p/cap")],
        {"/sale/p/cap": "/p/cap"},
    ),
    "canonical never fetched": (
        [page_at("/sale/p/cap", canonical="/p/cap"), page_at("/new/p/cap", canonical="/p/cap")],
        {"/sale/p/cap": "/new/p/cap", "/p/cap": "/new/p/cap"},
    ),
    "filtered and paginated listings": (
        [
            page_at("/l", "/1", "/2", text="1 2"),
            page_at("/l?c=red", "/1", canonical="/l", text="1"),
            page_at("/l?p=2", "/3", canonical="/l", text="3"),
            page_at("/l/red", "/1", canonical="/l", text="1"),
        ],
        {},
    ),
    "a filter that shows only in the links": (
        [
            page_at("/l", "/l?p=2", text="1 2"),
            page_at("/l?c=red", "/l?c=red&p=2", canonical="/l", text="1 2"),
        ],
        {},
    ),
    "a filtered listing whose plain one was never fetched": (
        [page_at("/l?c=red", canonical="/l")],
        {},
    ),
    "the same page number of two listings": (
        [page_at("/l/red/page/2", canonical="/l/page/2", text="1"), page_at("/l/page/2")],
        {},
    ),
    "every page names the home page": (
        [page_at("/", text="Hi"), *(page_at(p, canonical="/", text=p) for p in ("/a", "/b/c"))],
        {},
    ),
    "canonicals that name each other": (
        [page_at("/x/a", canonical="/y/a"), page_at("/y/a", canonical="/x/a")],
        {},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_aliases_do_not_depend_on_fetch_order(case: str, tmp_path: Path) -> None:
    pages, expected = CASES[case]
    for order in (pages, pages[::-1]):
        graph = stored(tmp_path, order).graph()
        joined = zip(graph.urls, graph.urls.take(graph.alias), strict=True)
        assert {url: page for url, page in joined if url != page} == {
            at(url): at(page) for url, page in expected.items()
        }


def test_depth_passes_through_other_spellings(tmp_path: Path) -> None:
    pages = [
        page_at("/index.html", "/a"),
        page_at("/a/", "/b/"),
        page_at("/b", "/c"),
        page_at("/z"),
    ]
    graph = stored(tmp_path, pages, at("/")).graph()
    nodes = graph.nodes(map(at, ["/", "/a", "/b", "/c/", "/z", "/unknown"]))
    assert [graph.depth[node] for node in nodes.values()] == [0, 1, 2, 3, -1]
    assert graph.urls.take(graph.starts) == [at("/index.html")]
    assert sorted(graph.urls.take(graph.pages)) == sorted(page.url for page in pages)
