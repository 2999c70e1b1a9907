import gzip
import resource
import subprocess
import sys

import pytest
from warcio import ArchiveIterator

import linkcrawl
from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import LINKCRAWL, Web, crawl, dead_address, linking, read


def imported(archive, start):
    location = archive.with_name("imported.db")
    with linkcrawl.Store(location) as store:
        assert store.import_archives(archive, start=start).finished
    return location


def urls_in(archive):
    with archive.open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        return [record.rec_headers["WARC-Target-URI"] for record in records]


def test_a_resumed_crawl_appends_and_its_archive_gives_the_same_attributes(db, tmp_path):
    shop, archive = Shop(ShopOptions(items=24, filters=2, values=2)), tmp_path / "shop.warc.gz"
    with serve(shop) as base:
        start = base + shop.start_path
        crawl(db, start, spider="facets", save_warc=archive, max_pages=7)
        stored = crawl(db, start, spider="facets", save_warc=archive)
    assert len(urls_in(archive)) == stored.stats["requests"] - 2  # robots.txt, in each run
    with linkcrawl.Store(db) as live, linkcrawl.Store(imported(archive, start)) as replayed:
        rows = live.attributes().rows
        assert len(rows) > 24 and replayed.attributes().rows == rows


@pytest.mark.parametrize("name", ["site.warc", "site.warc.gz"])
def test_an_archive_gives_the_same_graph_and_holds_no_credentials(db, tmp_path, name):
    html = {"content-type": "text/html; charset=koi8-r", "content-encoding": "gzip"}
    secrets = {"set-cookie": "id=s3cret", "x-auth-token": "s3cret"}
    home = linking("/old", "/gone", "/film", "/moved", "/чай").encode("koi8-r")
    pages = {
        "/": Response(gzip.compress(home), 200, html | secrets),
        "/old": Response.redirect("/new?PHPSESSID=s3cret"),
        "/moved": Response(b"", 200, {"refresh": "0; url=/th%C3%A9"}),
        "/gone": Response.html(linking("/"), 404),
        "/film": Response(b"0" * 100_000, 200, {"content-type": "video/mp4"}),
    }
    archive = tmp_path / name
    with serve(Web(pages, "")) as base:
        start = base.replace("//", "//me:s3cret@")
        live = crawl(db, start, headers=["X-Key: s3cret"], cookies=["a=s3cret"], save_warc=archive)
    replayed = read(imported(archive, base))
    assert (replayed.pages, replayed.links) == (live.pages, live.links)
    data = archive.read_bytes()
    data = gzip.decompress(data) if name.endswith("gz") else data
    assert b"s3cret" not in data and b"Basic" not in data


def test_only_a_new_crawl_that_gets_a_response_replaces_the_archive(db, tmp_path):
    archive = tmp_path / "a.warc"
    with serve(Web({"/": linking("/a")}, "")) as base, dead_address() as dead:
        crawl(db, base, save_warc=archive)
        with pytest.raises(LinkcrawlError):
            crawl(db, dead, save_warc=archive)
        assert urls_in(archive) == [f"{base}/", f"{base}/a"]
        crawl(db, base, save_warc=archive, max_pages=1)
        assert urls_in(archive) == [f"{base}/"]
        late = crawl(db, base, save_warc=tmp_path / "late.warc")
    assert "late.warc lacks the pages that earlier runs fetched" in late.summary.notes[0]


def test_a_full_disk_leaves_whole_records_to_append_to(db, tmp_path):
    def padded(request):
        return f"{linking(*'abcdef')}<!-- {'.' * 300_000} -->"

    archive = tmp_path / "a.warc"
    with serve(Web({}, padded)) as base:
        room = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (10**6,) * 2)\n"
        command = [sys.executable, "-B", "-c", room + LINKCRAWL[-1], "crawl", "site", base]
        command += ["--delay", "0", "--store", db, "--save-warc", archive]
        result = subprocess.run(command, capture_output=True, text=True)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert "Cannot write the archive" in result.stderr
        live = crawl(db, base, save_warc=archive)
    assert read(imported(archive, base)).pages == live.pages
