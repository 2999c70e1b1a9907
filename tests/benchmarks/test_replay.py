import socket
import sys
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import pytest

from benchmarks.replay import Replay

PROGRAM = """#!{python}
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import quote

BASE = "http://127.0.0.1:{port}"

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        known = self.headers["Cookie"] == "visitor=7"
        self.send_response(200 if known else 302)
        self.send_header("Set-Cookie", "visitor=7; Path=/")
        self.send_header("Location", BASE + self.path)
        self.end_headers()
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.wfile.write(f"{{BASE}}{{self.path}} {{quote(BASE)}} {{sent}}".encode())

    do_POST = do_GET

with Path(__file__).with_name("starts").open("a") as starts:
    starts.write("x")
server = HTTPServer(("127.0.0.1", {port}), Handler)
print("ready", BASE + "/shop", flush=True)
server.serve_forever()
"""


@pytest.fixture
def shop(tmp_path):
    """A program that insists on a cookie, and writes its own origin into each page."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    folder = tmp_path / f"shop-{port}"
    folder.mkdir()
    (folder / "serve").write_text(PROGRAM.format(python=sys.executable, port=port))
    (folder / "serve").chmod(0o755)
    (folder / "truth.csv").write_text(f"url,attribute,value\nhttp://127.0.0.1:{port}/1,Size,S\n")
    return folder


def replay_of(shop):
    return Replay(shop.parent / "records", str(shop))


def get(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read()


def test_pages_headers_and_truth_have_the_records_origin(shop):
    with replay_of(shop) as replay:
        origin = replay.origin
        status, headers, body = replay.fetch(f"{origin}/a?b=1")
    assert (status, body.decode()) == (200, f"{origin}/a?b=1 {quote(origin)} ")
    assert dict(headers)["Location"] == f"{origin}/a?b=1"
    assert replay.site.start == f"{origin}/shop"
    assert replay.site.truth == [(f"{origin}/1", "Size", "S")]


def test_the_program_is_started_only_for_a_request_that_the_record_lacks(shop):
    with replay_of(shop) as first, first.serving() as site:
        page = get(site.start)
    with replay_of(shop) as again:
        assert again.fetch(site.start).body == page
        assert (again.misses, (shop / "starts").read_text()) == (0, "x")
        for form in (b"page=2", b"page=3", b"page=2"):
            assert again.fetch(site.start, "POST", body=form).body.endswith(form)
        assert (again.misses, (shop / "starts").read_text()) == (2, "xx")


def test_a_program_with_other_data_fails_the_run(shop):
    with replay_of(shop):
        truth = shop / "truth.csv"
        truth.write_text(truth.read_text().replace("Size,S", "Size,M"))
    with (
        replay_of(shop) as replay,
        pytest.raises(RuntimeError, match="has changed"),
        replay.serving() as site,
        pytest.raises(HTTPError, match="502"),
    ):
        get(site.start)


def test_another_origin_is_refused(shop):
    with replay_of(shop) as replay, pytest.raises(ValueError, match="is not on"):
        replay.fetch(f"{replay.origin}0/")
