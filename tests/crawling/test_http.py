import datetime
import gzip
import ipaddress
import ssl
import zlib

import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import Web, crawl, dead_address, linking
from tests.support.faults import head, on_wire, serve_raw

HTML = {"content-type": "text/html"}


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)],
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


def test_a_proxy_from_the_environment_is_used(db, dns, monkeypatch):
    proxy = Web({}, lambda request: "" if request.path.endswith("txt") else linking("/a"))
    with serve(proxy) as address, dead_address() as dead:
        monkeypatch.setenv("http_proxy", address)
        start = dead.replace("127.0.0.1", "shop.test")
        assert crawl(db, start, settings=dns).fetched == {"/", "/a"}
    assert [request.path for request in proxy.requests][-1] == f"{start}/a"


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
