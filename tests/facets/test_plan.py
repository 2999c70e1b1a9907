import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.listings.pager import page_after, pager_of
from linkcrawl.analysis.facets.plan import MAX_BATCH, run, together
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.errors import InputError
from tests.support.markup import URL, links_of


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, 100), max_size=3), max_size=50))
def test_plans_side_by_side_get_their_own_pages_in_bounded_batches(sizes):
    def plan(number, batches):
        seen = []
        for size in batches:
            seen += (yield [f"{number}/{n}" for n in range(size)]).values()
        return seen

    def get(urls):
        assert 0 < len(urls) <= MAX_BATCH
        return {url: url for url in urls}

    results = run(together(plan(*entry) for entry in enumerate(sizes)), get)
    assert results == [run(plan(*entry), get) for entry in enumerate(sizes)]


def test_a_query_ignores_click_order_and_presentation():
    spellings = ["?c=red,blue&s=m", "/?s=m&c[0]=blue&c[1]=red&sort_by=price&page=1&q="]
    assert query_of(URL + spellings[0]) == query_of(URL + spellings[1])
    assert query_of(f"{URL}?c=red&s=m").is_under(query_of(f"{URL}?s=m"))
    assert not query_of(f"{URL}?c=red").is_under(query_of(f"{URL}?s=m"))


@pytest.mark.parametrize(
    ("markup", "pages"),
    [
        ('<a href="?p=2">2</a><a href="?p=3">Page 3</a><a href="?p=2">Next</a>', ["?p=2", "?p=3"]),
        ('<a href="?x=k9">Nächste Seite »</a>', ["?x=k9"]),
        ('<a href="?offset=20">Load more</a><a href="?brands=all">More</a>', ["?offset=20"]),
        ('<div class=page_inner><a href="?n=2">2</a> (8)<a href="?n=3">3</a> (9)</div>', []),
        ("<form><select name=op><option value=gt>&gt;</select></form>", []),
        ('<a href="?limit=2">2</a><a href="?limit=24">24</a>', []),
        ('<a href="?b=next">Next</a> (12)', []),
    ],
)
def test_only_a_pager_turns_pages(markup, pages):
    turns = pager_of(URL, links_of(markup), 1).turns
    assert [turn.url.removeprefix(URL) for turn in turns if turn.sure] == pages


@pytest.mark.parametrize(
    ("before", "url", "after"),
    [
        ("/l?o=20", "/l?o=40", "/l?o=60"),
        ("/l", "/l/page/2", "/l/page/3"),
        ("/?c=a1", "/?c=b7", None),
    ],
)
def test_the_page_after_a_missing_one_is_guessed(before, url, after):
    assert page_after(before, url) == after


@pytest.mark.parametrize(
    ("options", "message"),
    [({"pattern": "(a"}, "not a valid regular"), ({"pattern": "a", "text": "b"}, "only one of")],
)
def test_a_bad_item_rule_is_named(options, message):
    with pytest.raises(InputError, match=message):
        ItemRule(**options)
