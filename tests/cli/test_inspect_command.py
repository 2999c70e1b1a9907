"""`linkcrawl inspect` on a URL, a saved page and an archive."""

import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from linkcrawl.demo.server import Response, serve
from tests.support.commands import run
from tests.support.listings import ITEMS, URL, links, listing

PAGE = listing(
    f"<p>1-6 of 14</p><div class='filters'><h3>Colour</h3>{links('c', 'Red (9),Blue (5)')}</div>",
    after='<a href="?page=2">Next</a>',
)


def site(request):
    return Response.html(PAGE) if request.url.endswith("/c/hats") else Response.not_found()


def saved(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def pages_of(*arguments):
    return [json.loads(line) for line in run("inspect", *arguments, "--json").stdout.splitlines()]


def test_a_url():
    with serve(site) as origin:
        address = f"{origin.rstrip('/')}/c/hats"
        [page] = pages_of(address)
    assert (page["kind"], len(page["items"]), page["total"]) == ("listing", 6, 14)
    assert page["next"] == f"{address}?page=2"
    red = {"attribute": "Colour", "value": "Red", "count": 9, "how": "link"}
    assert page["filters"][0] == red | {"url": f"{address}?c=0"}


def test_a_url_that_gives_no_page():
    with serve(site) as origin:
        result = run("inspect", f"{origin.rstrip('/')}/gone", exit_code=1)
    assert "404" in result.stderr


def test_a_saved_page_is_described(tmp_path):
    lines = run("inspect", saved(tmp_path, "hats.html", PAGE), "--url", URL).stdout.splitlines()
    assert lines[1].startswith("  A listing that shows 6 of 14 items, at body > main")
    assert f"  Next page: {URL}?page=2" in lines
    assert "    Colour, 2 values by link: Red (9), Blue (5)" in lines


def test_a_saved_page_may_say_where_it_came_from(tmp_path):
    html = listing(head=f'<link rel="canonical" href="{URL}">')
    [page] = pages_of(saved(tmp_path, "hats.HTM", html))
    assert (page["url"], page["items"]) == (URL, ITEMS)


def test_an_empty_page_is_neither_kind(tmp_path):
    assert "Neither a listing" in run("inspect", saved(tmp_path, "empty.html", "")).stdout


def test_each_page_of_an_archive(tmp_path):
    path = tmp_path / "pages.warc.gz"
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, html in {URL: PAGE, f"{URL}/about": "<h1>About</h1>"}.items():
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            body = io.BytesIO(html.encode())
            writer.write_record(
                writer.create_warc_record(url, "response", body, http_headers=headers)
            )
    found = [(page["url"], page["kind"], page["items"]) for page in pages_of(path)]
    assert found == [(URL, "listing", ITEMS), (f"{URL}/about", "other", [])]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["shop.test/hats"], "must begin with http"),
        (["ftp://shop.test/hats"], "not a valid http"),
        (["notes.txt"], "notes.txt"),
        (["hats.html", "--url", "hats"], "not a whole URL"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "notes.txt", "Not an archive.")
    saved(tmp_path, "hats.html", PAGE)
    assert cause in run("inspect", *arguments, exit_code=2).stderr
