import pytest

from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop, ShopOptions
from tests.support.commands import rows_of, run


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop = Shop(ShopOptions(items=30, filters=2, values=3))
    with serve(shop) as base:
        yield base + shop.start_path, set(shop.truth(base))


def test_from_one_url_to_a_table_and_again_from_the_store(shop):
    url, truth = shop
    first = run("attributes", url, "--delay", 0, "--skip-item-pages")
    rows = [row for row in rows_of(first.stdout) if row["source"] != "static"]
    assert {(row["url"], row["attribute"], row["value"]) for row in rows} == truth
    assert "for 30 items" in first.stderr
    assert run("attributes", "-o", "-").stdout == first.stdout

    wide = rows_of(run("attributes", "--wide").stdout)
    assert len(wide) == 30
    filters = {attribute for _, attribute, _ in truth}
    assert {(row["url"], name, row[name]) for row in wide for name in filters} == truth
    assert set(wide[0]) - filters == {"url", "Name", "Price", "Currency"}  # from the cards


def test_an_unfinished_crawl_is_said_to_be(shop):
    run("crawl", "facets", shop[0], "--delay", 0, "--max-pages", 5)
    assert run("attributes").stderr.startswith("Incomplete: the crawl is unfinished.")


def test_the_papers_method_crawls_in_full_and_keeps_the_crawls_item_pattern(shop):
    first = run("attributes", shop[0], "--delay", 0, "--method", "paper", "--items", "/item/")
    assert "--strategy full" not in first.stderr
    assert rows_of(first.stdout)
    assert run("attributes", "--method", "paper").stdout == first.stdout
    assert "Crawl or import again" in run("attributes", "--item-css", "h1", exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["shop.test"], "Did you mean 'https://shop.test'?"),
        ([], "linkcrawl.db"),
        (["--threshold", 4], "is for --method paper"),
        (["--max-pages", 4], "needs a URL"),
    ],
)
def test_a_mistake_leaves_no_store_behind(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in run("attributes", *arguments, exit_code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_report_names_the_other_sites_that_it_leaves_out(shop):
    run("attributes", shop[0], "--delay", 0, "--skip-item-pages")
    with serve(Shop(ShopOptions(items=24, filters=1))) as other:
        run("attributes", f"{other}/shop", "--delay", 0, "--skip-item-pages")
    assert f"Crawl 1 ({shop[0]}) is not in this report." in run("report").stderr
    assert "is not in this report" not in run("report", "--crawl", 1, "--crawl", 2).stderr
