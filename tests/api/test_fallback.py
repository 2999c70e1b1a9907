import pytest

from linkcrawl.pipelines.store import Store
from tests.support.commands import run
from tests.support.stores import at, fill, page_at


@pytest.mark.parametrize(
    ("kind", "command"),
    [
        ("facets", "attributes"),
        ("site", "map --records a.csv"),
        ("site", "report"),
        ("site", "diff"),
    ],
)
def test_a_crawl_that_fetched_nothing_is_not_passed_over_in_silence(
    tmp_path, monkeypatch, kind, command
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("id,name\n1,Ann Lee\n")
    with Store.open("linkcrawl.db", create=True) as store:
        for _ in range(2):
            fill(store, [page_at("/", "/1"), page_at("/1")], kind=kind)
        assert "fetched nothing" not in run(*command.split()).stderr
        fill(store, [], at("/"), kind)
        assert "Crawl 3 fetched nothing, so crawl 2 is used." in run(*command.split()).stderr
        fill(store, [], at("/"), kind)
    assert "Crawls 3 and 4 fetched nothing" in run(*command.split()).stderr
    assert "fetched nothing" not in run(*command.split(), "--crawl", 2).stderr
