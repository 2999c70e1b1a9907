"""Archives as wget, Browsertrix and Common Crawl write them, whole and damaged."""

import gzip
import hashlib
import io
import random
import re
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import brotli
import pytest

from linkcrawl.archive import ImportSummary, captures, import_archives
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.store.serialisation import compress as zstd_compress
from tests.support.stores import at

HOME = b'<title>Home</title><a href="a">First</a><a href="/old">Moved</a>'


def record(path: str, block: bytes, kind: str = "response", **warc: str) -> bytes:
    fields = {"Type": kind, "Target-URI": at(path), "Date": "2020-01-01T00:00:00Z", **warc}
    head = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.0\r\n{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def http(body: bytes = HOME, *headers: str, status: int = 200, type: str = "text/html") -> bytes:
    lines = [f"HTTP/1.1 {status} Whatever", f"Content-Type: {type}", *headers, "", ""]
    return "\r\n".join(lines).encode() + body


def chunked(body: bytes) -> bytes:
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


def gzipped(records: list[bytes]) -> bytes:
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def imported(folder: Path, *files: bytes) -> tuple[dict[str, Page], ImportSummary, Store]:
    endings = [{b"WA": "warc", b"PK": "wacz"}.get(data[:2], "warc.gz") for data in files]
    paths = [folder / f"part{number}.{ending}" for number, ending in enumerate(endings)]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    with Store.open(folder / "linkcrawl.db", create=True) as store:
        summary = import_archives(paths, [at("/")], store)
    pages = store.reader(summary.crawl).pages()
    return {page.url.removeprefix(at("")): page for page in pages}, summary, store


SITE = [
    record("/", b"software: a crawler", "warcinfo"),
    record("/a", http(b'<a href="b">Deeper</a>')),
    record("/", b"GET / HTTP/1.1\r\n\r\n", "request"),
    record("/", http(), **{"Target-URI": "<http://SHOP.test:80/>"}),
    record("/old", http(b"", "Location: /a", status=301)),
    record("dns://shop.test", b"20200101 127.0.0.1"),
    record("urn://pageinfo", b"{}", "resource"),
    record("/a", b"outlinks: 1", "metadata"),
]


def wacz(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as package:
        for name, data in {"datapackage.json": b"{}", **members}.items():
            package.writestr(name, data)
    return packed.getvalue()


PARTS = {"archive/1.warc.gz": gzipped(SITE[:3]), "archive/2.warc": b"".join(SITE[3:])}
PACKED = {
    "plain": b"".join(SITE),
    "gzip by record": gzipped(SITE),
    "gzip as one": gzip.compress(b"".join(SITE)),
    "wacz": wacz(PARTS),
    "wacz of waczs": wacz(
        {f"{n}.wacz": wacz(dict([part])) for n, part in enumerate(PARTS.items())}
    ),
}


@pytest.mark.parametrize("packing", PACKED)
def test_an_archive_becomes_a_crawl(tmp_path: Path, packing: str) -> None:
    pages, summary, store = imported(tmp_path, PACKED[packing])
    assert (summary.crawl.finished, summary.problems) == (True, [])
    assert (pages["/"].title, pages["/"].fetched_at) == ("Home", 1577836800)
    assert sorted(store.view("pages", summary.crawl, ["url", "status", "depth"])) == [
        (at("/"), 200, 0),
        (at("/a"), 200, 1),
        (at("/b"), None, 2),
        (at("/old"), 301, 1),
    ]
    links = store.view("links", summary.crawl, ["anchor", "target"])
    assert dict(links) == {"First": at("/a"), "Moved": at("/a"), "Deeper": at("/b")}


@pytest.mark.parametrize(
    "block",
    [
        http(chunked(HOME), "Transfer-Encoding: Chunked"),
        http(gzip.compress(HOME), "Content-Encoding: gzip"),
        http(chunked(gzip.compress(HOME)), "content-encoding: GZIP", "transfer-encoding: chunked"),
        http(gzip.compress(HOME), "Content-Encoding: x-gzip"),
        http(zlib.compress(HOME), "Content-Encoding: deflate"),
        http(zlib.compress(HOME, wbits=-15), "Content-Encoding: deflate"),
        http(brotli.compress(HOME), "Content-Encoding: br"),
        http(zstd_compress(HOME), "Content-Encoding: zstd"),
        http(brotli.compress(gzip.compress(HOME)), "Content-Encoding: gzip, br"),
        http(HOME, "Content-Encoding: br", "Transfer-Encoding: chunked"),
        http(HOME, "X-Crawler-Content-Encoding: gzip"),
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + http(),
        http().replace(b"HTTP/1.1 200 Whatever", b"HTTP/2 200").replace(b"\r\n", b"\n"),
    ],
    ids=lambda block: repr(block[38:70]),
)
def test_bodies_are_decoded(tmp_path: Path, block: bytes) -> None:
    pages, *_ = imported(tmp_path, record("/", block))
    assert [link.anchor.text for link in pages["/"].links()] == ["First", "Moved"]


def test_revisits_take_their_body_from_the_original(tmp_path: Path) -> None:
    revisits = [
        record("/copy/", http(b""), "revisit", Payload_Digest="sha1:HOME"),
        record("/by-id/", b"", "revisit", Refers_To="<urn:uuid:1>"),
        record("/by-url/", http(b"", status=304), "revisit", Refers_To_Target_URI=at("/")),
        record("/moved", http(b"", "Location: /", status=302), "revisit", Payload_Digest="sha1:0"),
        record("/lost", http(b""), "revisit", Payload_Digest="sha1:OTHER"),
        record("/", http(b""), "revisit", Payload_Digest="sha1:HOME"),
    ]
    original = record("/", http(), Payload_Digest="sha1:HOME", Record_ID="<urn:uuid:1>")
    pages, summary, store = imported(tmp_path, gzipped(revisits), original)
    for folder in ("/", "/copy/", "/by-id/", "/by-url/"):
        assert (pages[folder].status, next(pages[folder].links()).target) == (200, at(folder + "a"))
    assert pages["/moved"].redirect == at("/")
    assert store.stats(summary.crawl)["skipped"] == {"revisit of a capture in another archive": 1}


def test_the_best_of_several_captures_is_kept(tmp_path: Path) -> None:
    blocks = [http(b"", status=503), http(b"", "Location: /login", status=302), http(), http(b"x")]
    pages, *_ = imported(tmp_path, gzipped([record("/", block) for block in blocks]))
    assert pages["/"].title == "Home"


def exchange(method, path, title, linked):
    """A request and its response. `linked` says which of them states the other's id."""
    asks, answers = (f"<urn:{kind}:{method}{path}>" for kind in ("request", "response"))
    links = {"request": {}, "response": {}}
    if linked:
        links[linked] = {"Concurrent_To": answers if linked == "request" else asks}
    request, page = f"{method} {path} HTTP/1.1\r\n\r\n", f"<title>{title}</title>"
    return [
        record(path, request.encode(), "request", Record_ID=asks, **links["request"]),
        record(path, http(page.encode()), Record_ID=answers, **links["response"]),
    ]


@pytest.mark.parametrize("linked", ["request", "response", None])
@pytest.mark.parametrize("order", [1, -1], ids=["request first", "response first"])
@pytest.mark.parametrize("methods", [("POST", "GET"), ("GET", "POST")])
def test_a_page_is_the_answer_to_a_get(tmp_path, linked, order, methods):
    pairs = [exchange(method, "/", method, linked) for method in methods]
    pairs += [exchange("POST", "/basket", "Added", linked)]
    pages, summary, store = imported(tmp_path, gzipped([r for p in pairs for r in p[::order]]))
    assert {path: page.title for path, page in pages.items()} == {"/": "GET"}
    assert list(store.stats(summary.crawl)["skipped"].values()) == [1]


@pytest.mark.parametrize("compressed", [False, True])
def test_a_wrong_length_costs_only_its_own_record_and_is_reported(tmp_path, compressed):
    home, faulty, *rest = (record(path, http()) for path in ("/", "/faulty", "/a", "/b", "/c"))
    size = len(rest[0])
    for excess in -40, -1, 5, 9, 30, size - 2, size, size + 4, 3 * size, 10**12:
        stated = b"Content-Length: %d" % (len(http()) + excess)
        records = [home, re.sub(rb"Content-Length: \d+", stated, faulty), *rest]
        pages, summary, _ = imported(tmp_path, (gzipped if compressed else b"".join)(records))
        assert sorted(pages) == ["/", "/a", "/b", "/c"]
        [problem] = summary.problems
        assert f"wrong Content-Length, the first for '{at('/faulty')}'" in problem


def test_an_archived_archive_is_one_record(tmp_path):
    inner = b"".join(SITE)
    with_length = http(inner, f"Content-Length: {len(inner)}", type="application/warc")
    without = http(inner, type="application/warc")
    digest = f"sha256:{hashlib.sha256(without).hexdigest()}"
    records = [record("/", with_length), record("/other", without, Block_Digest=digest)]
    pages, summary, _ = imported(tmp_path, gzipped(records))
    assert (sorted(pages), summary.problems) == (["/", "/other"], [])


def test_a_name_that_misleads_is_explained(tmp_path):
    (path := tmp_path / "site.warc").write_bytes(gzipped(SITE))
    with (
        Store.open(tmp_path / "linkcrawl.db", create=True) as store,
        pytest.raises(InputError, match=r"name must end in \.warc, \.warc\.gz or \.wacz"),
    ):
        import_archives([path], [at("/")], store)


@pytest.mark.parametrize("compressed", [False, True])
def test_a_cut_off_archive_keeps_what_was_whole(tmp_path: Path, compressed: bool) -> None:
    records = [record(path, http(HOME + b"<p>End")) for path in ("/", "/a", "/b")]
    parts = [gzipped([each]) if compressed else each for each in records]
    for length in range(1, len(parts[2]) - 14, 13):
        pages, summary, _ = imported(tmp_path, parts[0] + parts[1] + parts[2][:length])
        assert sorted(pages) == ["/", "/a"]
        assert "Kept the 2 whole records" in summary.problems[0]
        assert not summary.crawl.finished


def test_damage_anywhere_never_gives_a_wrong_page(tmp_path: Path) -> None:
    first = gzipped([record("/", http()), record("/a", http())])
    rest = gzipped([record(f"/{number}", http()) for number in range(4)])
    rng = random.Random(0)
    for _ in range(25):
        damaged = bytearray(rest)
        damaged[rng.randrange(len(rest))] ^= 1 << rng.randrange(8)
        pages, summary, _ = imported(tmp_path, first + damaged)
        assert {(page.title, page.text) for page in pages.values()} == {("Home", pages["/"].text)}
        assert "/a" in pages
        assert len(pages) == 6 or summary.problems


def test_a_body_past_the_limit_is_refused_in_bounded_memory(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(captures, "MAX_PAGE_BYTES", 1 << 20)
    monkeypatch.setattr("linkcrawl.archive.importing.MAX_RECORD_BYTES", 1 << 20)
    large = bytes(40 << 20)
    archive = gzipped(
        [
            record("/gzip", http(gzip.compress(large, 1), "Content-Encoding: gzip")),
            record("/br", http(brotli.compress(large, quality=1), "Content-Encoding: br")),
            record("/zstd", http(zstd_compress(large), "Content-Encoding: zstd")),
            record("/plain", http(large)),
            record("/film", http(large, type="video/mp4")),
            record("/broken", http(b"\x1f\x8bnot gzip", "Content-Encoding: gzip")),
            record("/", http()),
        ]
    )
    tracemalloc.start()
    pages, summary, store = imported(tmp_path, archive)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sorted(pages) == ["/", "/film"]
    assert store.stats(summary.crawl)["skipped"] == {"too large": 4, "damaged gzip body": 1}
    assert peak < len(large) / 2


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (b"", InputError, "not a WARC"),
        (gzip.compress(b"name,year\n"), InputError, "not a WARC"),
        (b"PK\x03\x04 and no more", InputError, "not a readable WARC"),
        (record("/other", http()), InputError, "no page at http://shop.test/. .* such as .*/other"),
        (SITE[0], LinkcrawlError, "no whole HTTP response"),
        (gzipped(SITE)[:30], LinkcrawlError, "no whole HTTP response. .*cut off"),
    ],
    ids=range(6),
)
def test_a_useless_file_is_explained_and_leaves_no_crawl(
    tmp_path: Path, data: bytes, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        imported(tmp_path, data)
    with Store.open(tmp_path / "linkcrawl.db") as store:
        assert store.crawls() == []
