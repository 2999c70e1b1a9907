"""What came, went or changed, and what cannot be known."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest
from click.testing import CliRunner

from linkcrawl.analysis.diff import choose_crawls, compare
from linkcrawl.cli import main
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Crawl, CrawlState, Store
from tests.support.boutique import Boutique
from tests.support.changes import reported_changes, true_changes
from tests.support.crawls import crawl as crawl_site
from tests.support.stores import at, fill, page_at

SHOP = [
    page_at("/", "/1", "/red", "/page2"),
    page_at("/page2", "/2", "/page3"),
    page_at("/page3", "/3"),
    page_at("/red", "/1", "/red2"),
    page_at("/red2", "/2"),
    *(page_at(f"/{number}") for number in (1, 2, 3)),
]
COLOURS = "/1=Red /2=Red /3=Blue"


@pytest.fixture
def store(tmp_path: Path) -> Iterator[Store]:
    with Store.open(tmp_path / "linkcrawl.db", create=True) as opened:
        yield opened


def without(*paths: str) -> list[Page]:
    return [page for page in SHOP if page.url not in map(at, paths)]


def crawled(store: Store, pages: list[Page], facts: str, failed: Sequence[str] = ()) -> Crawl:
    """A crawl whose saved results say, of each "path=value", both the colour and the record."""
    crawl = store.create_crawl("site", [at("/")])
    with store.writer(crawl) as writer:
        for page in pages:
            writer.add(page)
        for path in failed:
            writer.fail(at(path), "timed out")
        writer.finish()
    pairs = [(at(path), value) for path, value in (fact.split("=") for fact in facts.split())]
    values = [AttributeRow(url, "Colour", v, "interaction", 1, "") for url, v in pairs]
    rows = [MappingRow(url, v, f"Record {v}", "matched", 1, "") for url, v in pairs if v.isdigit()]
    if rows:
        store.save(crawl, "map", Outcome("combined", rows))
    elif values:
        store.save(crawl, "attributes", Outcome("guided", values))
    return store.crawl(crawl.id)


def changes(store: Store, old: Crawl, new: Crawl) -> list[str]:
    return [
        " ".join(filter(None, (c.subject, c.change, c.url, c.old, c.new))).replace(at(""), "")
        for c in compare(store, old, new).changes
    ]


def test_items_and_values(store: Store) -> None:
    old, new = crawled(store, SHOP, COLOURS), crawled(store, SHOP, "/1=Red /1=Pink /2=Red /4=Red")
    assert changes(store, old, new) == [
        "item removed /3",
        "item added /4",
        "value changed /1 Red Pink | Red",
    ]


def test_what_lies_behind_a_failed_page_is_unknown_both_ways(store: Store) -> None:
    whole = crawled(store, SHOP, f"{COLOURS} /4=Red")
    broken = crawled(store, without("/page2", "/page3", "/3"), "/1=Red /2=Red", failed=["/page2"])
    assert changes(store, whole, broken) == ["item unknown /3", "item removed /4"]
    assert changes(store, broken, whole) == ["item unknown /3", "item added /4"]
    note = compare(store, whole, broken).changes[0].note
    assert note == f"Crawl {broken.id} could not load {at('/page2')}"


@pytest.mark.parametrize(
    ("status", "change"), [(404, "removed"), (403, "unknown"), (503, "unknown")]
)
def test_only_not_found_means_gone(store: Store, status: int, change: str) -> None:
    old = crawled(store, SHOP, COLOURS)
    new = crawled(store, [*without("/3"), page_at("/3", status=status)], "/1=Red /2=Red")
    assert changes(store, old, new) == [f"item {change} /3"]


def test_a_value_whose_listing_broke_off_is_unknown_for_all_its_items(store: Store) -> None:
    old = crawled(store, SHOP, f"{COLOURS} /1=Wool /2=Wool")
    new = crawled(store, without("/red2"), "/1=Wool /2=Wool /3=Green", failed=["/red2"])
    assert changes(store, old, new) == [
        "value unknown /1 Red | Wool Wool",
        "value unknown /2 Red | Wool Wool",
        "value changed /3 Blue Green",
    ]


@pytest.mark.parametrize("state", [CrawlState.STOPPED, CrawlState.FINISHED])
def test_what_a_crawl_left_out_is_unknown(store: Store, state: CrawlState) -> None:
    old, new = crawled(store, SHOP, COLOURS), store.create_crawl("site", [at("/")])
    with store.writer(new) as writer:
        for page in without("/page3", "/3"):
            writer.add(page)
        if state is CrawlState.FINISHED:
            writer.skip(at("/page3"), "too large")
        writer.finish(state)
    assert changes(store, old, new) == ["page unknown /3", "page unknown /page3"]


def test_mappings(store: Store) -> None:
    old = crawled(store, SHOP, "/1=1 /2=2 /3=3 /red=4")
    new = crawled(store, without("/3"), "/new=1 /2=2 /other=5", failed=["/3"])
    assert changes(store, old, new) == [
        "mapping moved /new /1 /new",
        "mapping unknown /3 /3",
        "mapping removed /red /red",
        "mapping added /other /other",
    ]


def test_crawls_without_results_are_compared_by_their_pages(store: Store) -> None:
    old = crawled(store, SHOP, "/1=1")
    new = crawled(store, [*without("/1", "/3"), page_at("/4")], "", failed=["/3"])
    assert changes(store, old, new) == ["page removed /1", "page unknown /3", "page added /4"]
    assert f"of crawl {old.id}, with --crawl {new.id}" in compare(store, old, new).notes[0]


def test_an_empty_mapping_is_ignored(store: Store) -> None:
    old, new = crawled(store, SHOP, COLOURS), crawled(store, SHOP, COLOURS)
    store.save(old, "map", Outcome("combined", []))
    assert compare(store, old, new).notes == compare(store, new, old).notes == []


@pytest.mark.parametrize("fetched", [True, False])
def test_what_only_an_unread_item_page_says_is_unknown_both_ways(
    store: Store, fetched: bool
) -> None:
    old, new = fill(store, SHOP), fill(store, SHOP if fetched else without("/1", "/2"))
    names = {"names": {at("/1"): "Hat", at("/2"): "Cap"}}
    red = AttributeRow(at("/1"), "Colour", "Red", "both", 1, "")
    static = [AttributeRow(url, "Name", n, "static", 1, "") for url, n in names["names"].items()]
    blue = red._replace(value="Blue", source="interaction")
    store.save(old, "attributes", Outcome("guided", [red, *static], summary=names))
    store.save(new, "attributes", Outcome("guided", [blue], {"item_pages": not fetched}, [], names))
    unknown = ["value unknown /1 Hat", "value unknown /2 Cap"]
    assert changes(store, old, new) == ["value changed /1 Red Blue", *unknown]
    assert changes(store, new, old) == ["value changed /1 Blue Red", *unknown]

    read = fill(store, SHOP)
    store.save(read, "attributes", Outcome("guided", [red], summary=names))
    assert changes(store, old, read) == ["value removed /1 Hat", "value removed /2 Cap"]


def test_an_unread_item_is_known_by_its_canonical_url(store: Store) -> None:
    old = crawled(store, [page_at("/", "/1"), page_at("/1", canonical="/hat")], "/hat=Red")
    new = fill(store, [page_at("/", "/1")], options={"skip_item_pages": True})
    assert changes(store, old, new) == ["page unknown /1"]
    red = AttributeRow(at("/1"), "Colour", "Red", "interaction", 1, "")
    store.save(new, "attributes", Outcome("guided", [red], {"item_pages": False}))
    assert changes(store, old, new) == changes(store, new, old) == []


def test_the_default_is_the_last_two_crawls_of_one_site(store: Store) -> None:
    first = fill(store, SHOP)
    with pytest.raises(InputError, match="nothing to compare"):
        choose_crawls(store, None, None)
    other = fill(store, [page_at("http://other.test/")])
    fill(store, SHOP, options={"depth": 1})
    last = fill(store, SHOP)
    store.create_crawl("site", [at("/")])
    assert choose_crawls(store, None, None) == (first, last)
    assert choose_crawls(store, other.id, first.id) == (other, first)
    with pytest.raises(InputError, match="two different"):
        choose_crawls(store, last.id, None)


def test_the_command_reports_exactly_how_a_shop_changed(tmp_path: Path) -> None:
    shop, location = Shop(ShopOptions(items=40)), str(tmp_path / "shop.db")
    broken: set[str] = set()

    def site(request: Request) -> Response:
        return Response.html("Down", 503) if request.url in broken else shop(request)

    def crawl_and_diff() -> list[tuple[str, ...]]:
        options = {"skip_item_pages": True, "settings": {"RETRY_TIMES": 0}}
        crawl_site(location, base + shop.start_path, spider="facets", **options)
        result = CliRunner().invoke(main, ["diff", "--store", location], catch_exceptions=False)
        return reported_changes(result.stdout)

    with serve(site) as base:
        before = shop.truth(base)
        assert crawl_and_diff() == []
        shop.revise(0.1)
        expected = true_changes(before, shop.truth(base))
        assert {change[1] for change in expected} == {"added", "removed", "changed"}
        assert crawl_and_diff() == expected

        with Store.open(location) as store:
            links = store.view("links", store.crawl(), ["anchor", "target"])
            broken.update(url for anchor, url in links if anchor.startswith(("2", "3", "Ochre")))
        assert {change[1] for change in crawl_and_diff()} == {"unknown"}


def saved(store: Store, facts: str, item_pages: bool = True, **summary) -> Crawl:
    """A crawl with rows for each "path:attribute=value". A colour is a filter's value."""
    crawl, rows = fill(store, SHOP), []
    for fact in facts.split(", "):
        path, attribute, value = fact.replace("=", ":").split(":")
        source = "interaction" if attribute == "Colour" else "static"
        rows.append(AttributeRow(at(path), attribute, value, source, 1, ""))
    store.save(
        crawl, "attributes", Outcome("guided", rows, {"item_pages": item_pages}, [], summary)
    )
    return crawl


def statuses(**colours: str) -> list[dict[str, str]]:
    return [{"attribute": "Colour", "value": v, "status": status} for v, status in colours.items()]


def test_changes_of_price_and_stock_are_put_in_words(store: Store) -> None:
    old = saved(
        store,
        "/1:Price=80.00, /1:Availability=InStock, /2:Price=30.00, /2:Regular price=40.00, "
        "/2:Availability=SoldOut, /3:Price=30.00, /3:Regular price=40.00",
    )
    new = saved(
        store,
        "/1:Price=60.00, /1:Regular price=80.00, /1:Availability=OutOfStock, /2:Price=40.00, "
        "/2:Availability=InStock, /3:Price=27.00, /3:Regular price=40.00",
    )
    diff = compare(store, old, new)
    assert [change.note for change in diff.changes] == [
        *("sold out", "down 25.0%", "sale began"),
        *("back in stock", "up 33.3%", "sale ended"),
        "down 10.0%",
    ]
    assert diff.notes == [
        "Price and stock: prices down 2, prices up 1, sales begun 1, sales ended 1, sold out 1, "
        "back in stock 1."
    ]


def test_another_spelling_of_a_price_or_of_stock_is_no_change(store: Store) -> None:
    old = saved(store, "/1:Price=£1,233.00, /1:Availability=In stock")
    new = saved(store, "/1:Price=1233.00, /1:Availability=InStock", values=[])
    assert changes(store, old, new) == []
    assert f"attributes --crawl {old.id}" in compare(store, old, new).notes[0]


@pytest.mark.parametrize(
    ("values", "complete", "change"),
    [
        (statuses(Red="partial"), False, "unknown"),
        (statuses(Red="barred"), False, "unknown"),
        (statuses(Red="failed"), False, "unknown"),
        (statuses(Blue="failed"), False, "unknown"),
        (statuses(Red="complete", Blue="failed"), False, "removed"),
        (statuses(Red="unverified"), True, "removed"),
        ([], True, "removed"),
    ],
)
def test_a_value_is_lost_only_if_its_listing_was_read(
    store: Store, values, complete, change
) -> None:
    old = saved(store, "/1:Colour=Red, /1:Name=Hat", values=statuses(Red="complete"))
    new = saved(store, "/1:Name=Hat", values=values, complete=complete)
    assert changes(store, old, new) == [f"value {change} /1 Red"]
    said = any("could not be compared: 1." in note for note in compare(store, old, new).notes)
    assert said == (change == "unknown")


def test_a_certain_value_does_not_carry_a_doubtful_one_with_it(store: Store) -> None:
    old = saved(store, "/1:Colour=Red")
    new = saved(store, "/1:Colour=Blue", values=statuses(Red="partial", Blue="complete"))
    assert changes(store, old, new) == ["value added /1 Blue", "value unknown /1 Red"]


def test_no_item_is_gone_from_an_incomplete_result(store: Store) -> None:
    old, new = saved(store, "/1:Name=Hat, /2:Name=Cap"), saved(store, "/1:Name=Hat", complete=False)
    assert changes(store, old, new) == ["item unknown /2"]


def test_a_card_in_place_of_a_page_changes_only_the_price(store: Store) -> None:
    page = saved(store, "/1:Name=Felt hat, /1:Price=9.00, /1:SKU=H1", unread_items=[])
    card = saved(store, "/1:Name=Felt…, /1:Price=8.00", unread_items=[at("/1")])
    assert changes(store, page, card) == [
        "value unknown /1 Felt hat Felt…",
        "value changed /1 9.00 8.00",
        "value unknown /1 H1",
    ]


def test_two_crawls_of_cards_are_compared_in_full(store: Store) -> None:
    old = saved(store, "/1:Name=Hat, /1:Price=8.00, /1:Regular price=9.00", item_pages=False)
    new = saved(store, "/1:Name=Hat, /1:Price=9.00", item_pages=False)
    assert [c.note for c in compare(store, old, new).changes] == ["up 12.5%", "sale ended"]


def test_the_variants_of_an_unread_item_are_unknown(store: Store) -> None:
    names = {at("/1"): "Hat"}
    old = saved(store, "/1#S:Colour=Red, /1#M:Colour=Red", names=names, unread_items=[])
    new = saved(store, "/1:Colour=Red", names=names, unread_items=[at("/1")])
    assert {change.change for change in compare(store, old, new).changes} == {"unknown"}


def test_nothing_is_removed_where_a_real_crawl_could_not_read(tmp_path: Path) -> None:
    """One listing fails, one is barred, and a listed item's page is not found."""
    shop, location = Boutique(), tmp_path / "shop.db"
    with serve(shop) as base:
        shop.crawl_twice(base, location)
    for old, new in (1, 2), (2, 1):
        with Store.open(location) as store:
            found = compare(store, store.crawl(old), store.crawl(new)).changes
        certain = [(c.change, c.attribute) for c in found if c.change != "unknown"]
        assert certain == [("changed", "Price"), ("changed", "Availability")]
        assert any(c.note.endswith("%") for c in found), "The price was mixed up with its band."
        unknown = {c.old or c.new for c in found if c.change == "unknown"}
        assert unknown >= {"Linen", "Cord", "InStock"}
