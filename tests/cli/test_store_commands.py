"""import, stats, export and crawls."""

import csv
import io
import json
from pathlib import Path

import networkx as nx
import pytest
from click.testing import CliRunner, Result
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from linkcrawl.cli import main
from linkcrawl.pipelines.store import Store
from tests.support.stores import at, fill, page_at


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def run(line: str, exit_code: int = 0) -> Result:
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def rows(line: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(line).stdout)))


def test_an_archive_is_imported_counted_and_exported(store_location: str) -> None:
    with Path("site.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        body = io.BytesIO(b'<title>Home</title><a href="/a" rel=nofollow>Caps</a>')
        writer.write_record(
            writer.create_warc_record(at("/"), "response", body, http_headers=headers)
        )
    store = f"--store {store_location}"
    said = run(f"import site.warc.gz --start {at('/')} {store}").stderr
    assert "Imported 1 page, 0 redirects and 1 link as crawl 1" in said
    stats = json.loads(run(f"stats --json {store}").stdout)
    assert (stats["requests"], stats["pages"], stats["links"], stats["skipped"]) == (0, 1, 1, {})
    assert "Crawl 1 (import, finished)" in run(f"stats {store}").stdout
    assert rows(f"export links {store}") == [
        {"source": at("/"), "target": at("/a"), "anchor": "Caps"}
    ]
    assert rows(f"export links --context {store}")[0]["rel"] == "nofollow"
    assert [list(row.values())[:4] for row in rows(f"export pages {store}")] == [
        [at("/"), "200", "0", "Home"],
        [at("/a"), "", "1", ""],
    ]
    run(f"export graph -o site.graphml {store}")
    assert list(nx.read_graphml("site.graphml").edges()) == [(at("/"), at("/a"))]
    assert "end 'site.csv' in .graphml" in run(f"export graph -o site.csv {store}", 2).stderr


@pytest.mark.parametrize("line", ["stats", "export pages", "crawls", "diff", "crawls prune 1"])
def test_reading_commands_need_a_store(line: str) -> None:
    assert "There is no store at linkcrawl.db" in run(line, 2).stderr
    assert list(Path().iterdir()) == []


def test_crawls_are_listed_and_pruned() -> None:
    with Store.open("other.db", create=True) as store:
        for _ in range(3):
            fill(store, [page_at("/")])
        store.create_crawl("site", [at("/")])
    listed = rows("crawls --store other.db")
    assert [(row["state"], row["pages"]) for row in listed[2:]] == [
        ("finished", "1"),
        ("interrupted", "0"),
    ]
    assert "Would delete crawl 1" in run("crawls --store other.db prune --keep 2 --dry-run").stderr
    run("crawls prune --store other.db", 2)
    assert "no crawl 9" in run("crawls prune 2 9 --store other.db", 2).stderr
    assert len(rows("crawls --store other.db")) == 4
    run("crawls prune --keep 2 --store other.db")
    run("crawls prune 4 --store other.db")
    assert [row["crawl"] for row in rows("crawls --store other.db")] == ["2", "3"]
