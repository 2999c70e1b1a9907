"""Serve a practice site on loopback. A site is any callable from a request to a response."""

from __future__ import annotations

import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlsplit

HTML = "text/html; charset=utf-8"
# How often the server looks whether it should stop; this is what leaving `serve` costs.
_STOP_POLL_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class Request:
    """What a site is asked. `path` and `query` are as sent, with their escapes."""

    path: str
    query: str = ""
    base: str = "http://site.test"  # scheme and host, without a last slash
    headers: Mapping[str, str] = field(default_factory=dict)  # lower-case names
    method: str = "GET"
    body: bytes = b""

    @classmethod
    def of(cls, url: str) -> Request:
        """The GET request for a whole URL, to call a site without a socket."""
        parts = urlsplit(url)
        return cls(parts.path or "/", parts.query, f"{parts.scheme}://{parts.netloc}")

    @property
    def url(self) -> str:
        return self.base + self.path + (f"?{self.query}" if self.query else "")

    @property
    def parameters(self) -> list[tuple[str, str]]:
        return parse_qsl(self.query, keep_blank_values=True)


@dataclass(frozen=True, slots=True)
class Response:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=lambda: {"content-type": HTML})

    @classmethod
    def html(cls, markup: str, status: int = 200) -> Response:
        return cls(markup.encode(), status)

    @classmethod
    def text(cls, text: str, content_type: str = "text/plain") -> Response:
        return cls(text.encode(), headers={"content-type": f"{content_type}; charset=utf-8"})

    @classmethod
    def redirect(cls, location: str, status: int = 301) -> Response:
        return cls(b"", status, {"location": location})

    @classmethod
    def not_found(cls) -> Response:
        return cls.html("<!doctype html><title>Not found</title><h1>Not found</h1>", 404)


Site: TypeAlias = Callable[[Request], Response]


@contextmanager
def serve(site: Site, port: int = 0) -> Iterator[str]:
    """Serve `site` from threads, and give its base URL, such as "http://127.0.0.1:40123".

    Port 0 takes any free port. Requests can reach the site from several threads at once.
    """
    with _Server(site, port) as server:
        thread = threading.Thread(target=server.serve_forever, args=[_STOP_POLL_SECONDS])
        thread.daemon = True
        thread.start()
        try:
            yield server.base
        finally:
            server.shutdown()
            thread.join()


class _Server(ThreadingHTTPServer):
    request_queue_size = socket.SOMAXCONN

    def __init__(self, site: Site, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site = site
        self.base = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A crawler may hang up at any time.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # Send headers and body as one packet.
    server: _Server

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path, _, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        base = f"http://{headers['host']}" if "host" in headers else self.server.base
        response = self.server.site(Request(path, query, base, headers, self.command, body))
        self.send_response_only(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        if "content-length" not in response.headers and response.status != HTTPStatus.NO_CONTENT:
            self.send_header("content-length", str(len(response.body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing."""
