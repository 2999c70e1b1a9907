"""The parts that plans are made of: batches, queries, sets of items and their comparison."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.observation import Observation, Relation, State, compare
from linkcrawl.analysis.facets.explore.turning import leads_up, page_after, with_filter
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.plan import MAX_BATCH, run, together
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.errors import InputError

URL = "http://shop.test/list"
QUICK = settings(max_examples=60, derandomize=True, deadline=None)
NUMBERS = st.sets(st.integers(0, 40))


@QUICK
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


@QUICK
@given(NUMBERS, NUMBERS)
def test_an_item_set_behaves_as_a_set(a, b):
    first, second = ItemSet(a), ItemSet(b)
    assert [list(first | second), list(first & second), list(first - second)] == [
        sorted(each) for each in (a | b, a & b, a - b)
    ]
    assert (first <= second, first == second, len(first)) == (a <= b, a == b, len(a))


@QUICK
@given(NUMBERS, NUMBERS, st.sampled_from([set.union, set.intersection, lambda a, b: b]))
def test_complete_observations_compare_as_their_sets_do(a, other, combine):
    b = combine(a, other)
    first, second = (Observation(query_of(URL), ItemSet(x), state=State.COMPLETE) for x in (a, b))
    relations = {Relation.SAME: a == b, Relation.NARROWER: a < b, Relation.WIDER: a > b}
    expected = next(
        (relation for relation, holds in relations.items() if holds), Relation.UNRELATED
    )
    assert compare(first, second) is expected


def test_two_first_pages_without_totals_prove_nothing():
    pages = (Observation(query_of(URL), ItemSet(x), state=State.PARTIAL) for x in ([1], [1, 2]))
    assert compare(*pages) is Relation.UNKNOWN


def test_a_query_ignores_click_order_and_presentation():
    spellings = ["?c=red,blue&s=m", "/?s=m&c[0]=blue&c[1]=red&sort_by=price&page=1&q="]
    assert query_of(URL + spellings[0]) == query_of(URL + spellings[1])
    assert query_of(f"{URL}?c=red&s=m").is_under(query_of(f"{URL}?s=m"))
    assert not query_of(f"{URL}?c=red").is_under(query_of(f"{URL}?s=m"))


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


def test_a_filter_that_the_pager_dropped_is_put_back():
    assert query_of(with_filter(f"{URL}?page=2", f"{URL}?c=red")) == query_of(f"{URL}?c=red&page=2")


def test_a_next_link_to_the_home_page_is_no_page_turn():
    assert leads_up("http://shop.test/", URL)
    assert not leads_up("http://shop.test/?page=2", URL)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"pattern": "(a"}, "not a valid regular"), ({"pattern": "a", "text": "b"}, "only one of")],
)
def test_a_bad_item_rule_is_named(options, message):
    with pytest.raises(InputError, match=message):
        ItemRule(**options)
