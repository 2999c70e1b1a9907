import datetime
import gzip
import ipaddress
import re
import socket
import ssl
import threading
import zlib
from contextlib import suppress
from urllib.parse import unquote

import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.crawling.fetching.heads import repaired
from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Web, crawl, dead_address, linking
from tests.support.faults import head, on_wire, serve_raw

HTML = {"content-type": "text/html"}


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("gzip", gzip.compress),
        ("x-gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("br", brotli.compress),
    ],
)
def test_compressed_pages_are_read(db, encoding, compress):
    page = Response(compress(linking("/a").encode()), 200, HTML | {"content-encoding": encoding})
    with serve(Web({"/": page, "/a": ""})) as base:
        assert crawl(db, base).fetched == {"/", "/a"}


def test_old_servers_are_understood(db):
    def wire(request, connection):
        if request.path == "/":
            connection.sendall(b"HTTP/1.0 200\nContent-type: text/html\n\n<a href=/old>on</a>")
        elif request.path == "/old":
            connection.sendall(head(302, location="/caf\xe9", policy="x" * 30_000))
        else:
            connection.sendall(head())

    with serve_raw(wire) as base:
        assert crawl(db, base).fetched == {"/", "/old", "/caf%E9"}


SLOPPY = {
    "no colon": b"just words",
    "space in the name": b"X Powered By: PHP",
    "space before the colon": b"X-Frame-Options : DENY",
    "no name": b": nothing",
    "not ASCII": b"X-Caf\xe9: cr\xe8me",
    "folded": b"X-Note: one\r\n  two",
    "NUL": b"X-Note: a\0b",
    "second status": b"HTTP/1.1 200 OK",
    "two lengths": b"Content-Length: 11\r\nContent-Length: 11, 11",
    "no length": b"Content-Length: unknown",
    "identity": b"Transfer-Encoding: identity",
    "very many": b"\r\n".join(b"X-Link-%d: a" % number for number in range(600)),
}


def test_sloppy_header_lines_are_passed_over_as_by_a_browser(db):
    def wire(request, connection):
        fault = unquote(request.path[1:])
        if fault not in SLOPPY:
            connection.sendall(on_wire(Response.html(linking(*SLOPPY))))
            return
        connection.sendall(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK\r\n")
        connection.sendall(SLOPPY[fault] + b"\r\nConnection: close\r\nContent-type : text/html\r")
        connection.sendall(b"\n\r\n<a href=/>a")

    with serve_raw(wire) as base:
        stored = crawl(db, base, settings={"RETRY_TIMES": 0})
    assert {unquote(source[1:]) for source, _, anchor in stored.links if anchor == "a"} == {*SLOPPY}


def test_a_head_is_mended_on_a_connection_that_is_used_again_and_a_body_never(db):
    text = "HTTP/1.1 200 OK\r\nno colon\r\n\r\n"
    page = Response((text + linking("/a", "/b")).encode(), 200, HTML | {"X Bad": "1"})
    with serve(site := Web({}, page)) as base:
        crawl(db, base, settings={"CONCURRENT_REQUESTS": 1, "RETRY_TIMES": 0})
    with Store.open(db) as store:
        pages = store.reader(store.crawl()).get([f"{base}/a", f"{base}/b"], body=True)
    assert [each.body for each in pages.values()] == [page.body] * 2
    assert "content-length" not in site.requests[-1].headers


@given(st.lists(st.sampled_from([*SLOPPY.values(), b"A: b", b" c", b"\r", b"D:" + b"e" * 9000])))
@settings(max_examples=150, derandomize=True, deadline=None)
def test_any_mended_head_is_strict_and_keeps_what_matters(lines):
    mended = repaired(b"\n".join([b"HTTP/1.1 302 Found", *lines, b"Location: /a", b"", b""]))
    status, *fields = mended.removesuffix(b"\r\n\r\n").split(b"\r\n")
    assert status.startswith(b"HTTP/1.1 302 ") and b"location: /a" in fields
    assert len(fields) < 128
    assert all(re.fullmatch(r"[\w-]+: [^\0\r\n]{0,8180}", field.decode()) for field in fields)


def test_an_undeclared_cyrillic_page_is_read_and_its_queries_keep_its_encoding(db):
    page = "<p>Каталог товаров нашего магазина и цены на них.<a href='/l?цвет'>Синие куртки</a>"
    with serve(site := Web({"/": Response(page.encode("cp1251"), 200, HTML)}, "")) as base:
        assert crawl(db, base).links == [("/", "/l?%F6%E2%E5%F2", "Синие куртки")]
    assert site.asked[-1] == "/l?%F6%E2%E5%F2"


def test_a_damaged_body_fails_its_page_alone(db, caplog):
    pages = {
        f"/{name}": Response(b"\xff" * 99, 200, HTML | {"content-encoding": name})
        for name in ("gzip", "deflate", "br", "zstd")
    }
    with serve(Web({"/": linking(*pages), **pages})) as base:
        assert crawl(db, base).stats["failed"] == {"broken response": 4}
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("whole", [False, True])
def test_a_request_may_ask_for_a_body_that_is_not_html(db, whole):
    class Asks:
        def process_request(self, request):
            request.meta["linkcrawl_whole_body"] = whole

    feed = Response.text(f"[{'0,' * 100_000}0]", "application/json")
    with serve(Web({"/": linking("/feed"), "/feed": feed})) as base:
        crawl(db, base, settings={"DOWNLOADER_MIDDLEWARES": {Asks: 1}})
    with Store.open(db) as store:
        [page] = store.reader(store.crawl()).get([f"{base}/feed"], body=True).values()
    assert (page.content_type, page.body) == ("application/json", feed.body * whole)


def test_a_cookie_with_a_space_goes_back_as_it_came(db):
    home = Response(linking("/a").encode(), 200, HTML | {"set-cookie": "name=Ann Lee; Path=/"})
    with serve(site := Web({"/": home}, "")) as base:
        crawl(db, base, cookies=["team=data science"])
    assert site.requests[-1].headers["cookie"] == "team=data science; name=Ann Lee"


def test_a_film_gets_a_row_without_being_downloaded(db):
    def wire(request, connection):
        if request.path == "/film":
            connection.sendall(head(content_type="video/mp4", content_length=10**10))
            connection.recv(1)
        else:
            connection.sendall(on_wire(Response.html(linking("/film"))))

    with serve_raw(wire) as base:
        assert crawl(db, base).pages["/film"] == (200, 1)


def test_cookies_are_kept_as_a_browser_keeps_them(db):
    site = Web(
        {
            "/": Response(linking("/in/a").encode(), 200, HTML | {"set-cookie": "id=a/b=; Path=/"}),
            "/in/a": Response(linking("b", "/c").encode(), 200, HTML | {"set-cookie": "login=2"}),
        },
        "",
    )
    with serve(site) as base:
        crawl(db, base, cookies=["login=1"])
    sent = {request.path: set(request.headers["cookie"].split("; ")) for request in site.requests}
    assert sent["/"] == {"login=1"}
    assert sent["/in/b"] == {"id=a/b=", "login=2"}
    assert sent["/c"] == {"id=a/b=", "login=1"}


def test_credentials_go_to_the_start_host_alone_and_are_not_stored(db, dns, tmp_path):
    (tmp_path / "cookies").write_text("a=s3cret\n\nb=s3cret\n")

    def home(request):
        return linking("/away", request.base.replace("shop.test", "eu.shop.test"))

    def away(request):
        return Response.redirect(request.base.replace("shop.test", "other.test") + "/x")

    with serve(site := Web({"/": home, "/away": away}, "")) as base:
        start = base.replace("127.0.0.1", "me:s3cret@shop.test")
        secrets = {"headers": ["X-Key: s3cret"], "cookies": [f"@{tmp_path}/cookies"]}
        crawl(db, start, fetch_offsite=True, depth=1, settings=dns, **secrets)
    hosts = {
        request.headers["host"].partition(":")[0]: request.headers for request in site.requests
    }
    assert hosts["shop.test"]["cookie"] == "a=s3cret; b=s3cret"
    assert hosts["shop.test"]["authorization"] == "Basic bWU6czNjcmV0"
    for host in "eu.shop.test", "other.test":
        assert not {"cookie", "authorization", "x-key"} & hosts[host].keys()
    assert not any(b"s3cret" in file.read_bytes() for file in tmp_path.glob("linkcrawl.db*"))


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy", "ALL_PROXY"])
def test_a_proxy_from_the_environment_is_used(db, dns, monkeypatch, variable):
    proxy = Web({}, lambda request: "" if request.path.endswith("txt") else linking("/a"))
    with serve(proxy) as address, dead_address() as dead:
        monkeypatch.setenv(variable, address)
        start = dead.replace("127.0.0.1", "shop.test")
        assert crawl(db, start, settings=dns).fetched == {"/", "/a"}
    assert [request.path for request in proxy.requests][-1] == f"{start}/a"


def test_no_proxy_holds_for_all_proxy_and_socks_is_never_passed_over(db, monkeypatch):
    with serve(Web({"/": ""})) as base, dead_address() as dead:
        monkeypatch.setenv("all_proxy", dead.replace("http://", "socks5://me:s3cret@"))
        with pytest.raises(InputError, match=r"^all_proxy names a socks5 proxy[^@]*$"):
            crawl(db, base)
        monkeypatch.setenv("all_proxy", dead)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert crawl(db, base).fetched == {"/"}


@pytest.mark.parametrize(
    ("host", "message"),
    [("127.0.0.1", "connection refused"), ("unknown.test", "DNS has no address")],
)
def test_a_host_that_is_not_there_is_named(db, dns, host, message):
    with dead_address() as base, pytest.raises(LinkcrawlError, match=message):
        crawl(db, base.replace("127.0.0.1", host), settings=dns | {"RETRY_TIMES": 1})


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "certificate.pem"
    path.write_bytes(secret + signed.public_bytes(pem))
    return path


def test_tls_is_verified_unless_the_user_says_otherwise(db, certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with serve_raw(lambda _, peer: peer.sendall(on_wire(Response.html("Hi"))), tls) as base:
        with pytest.raises(LinkcrawlError, match=r"TLS error: self.signed.*--insecure"):
            crawl(db, base)
        assert crawl(db, base, insecure=True).fetched == {"/"}
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert crawl(db, base).fetched == {"/"}


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_a_server_with_old_tls_needs_insecure_and_then_works(db, certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.minimum_version = tls.maximum_version = ssl.TLSVersion.TLSv1
    tls.set_ciphers("DEFAULT:@SECLEVEL=0")
    tls.load_cert_chain(certificate)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with serve_raw(lambda _, peer: peer.sendall(on_wire(Response.html("Hi"))), tls) as base:
        with pytest.raises(LinkcrawlError, match=r"TLS error.*--insecure"):
            crawl(db, base)
        assert crawl(db, base, insecure=True).fetched == {"/"}


def test_https_goes_through_a_proxys_tunnel(db, certificate, monkeypatch):
    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                target.sendall(data)

    def tunnel(_, client):
        with socket.create_connection(("127.0.0.1", int(base.rpartition(":")[2]))) as server:
            tunnels.append(client.sendall(b"HTTP/1.1 200 Connected\r\n\r\n"))
            threading.Thread(target=copy, args=(client, server), daemon=True).start()
            copy(server, client)

    tls, tunnels = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    tls.load_cert_chain(certificate)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    page = on_wire(Response(b"Hi", 200, HTML | {"sloppy name": "1"}))
    with serve_raw(lambda _, peer: peer.sendall(page), tls) as base, serve_raw(tunnel) as proxy:
        monkeypatch.setenv("https_proxy", proxy)
        stored = crawl(db, base)
    assert (stored.fetched, stored.stats["requests"], len(tunnels)) == ({"/"}, 2, 2)
