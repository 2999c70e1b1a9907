"""A server that can misbehave on the wire, as `linkcrawl.demo.server` never does."""

from __future__ import annotations

import random
import socket
import ssl
import struct
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

from linkcrawl.demo.server import Request, Response, Site

# Given the request and its connection, writes whatever it likes. The connection then closes.
Wire = Callable[[Request, socket.socket], None]


@contextmanager
def serve_raw(wire: Wire, tls: ssl.SSLContext | None = None) -> Iterator[str]:
    class Handler(StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, IndexError):
                target = self.rfile.readline().decode().split()[1]
                while self.rfile.readline().strip():
                    pass
                wire(Request.of(base + (target if target[0] == "/" else "/")), self.connection)

    class Server(ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = socket.SOMAXCONN

        def shutdown_request(self, request: socket.socket) -> None:
            request.close()  # With no orderly shutdown first, so that a reset can be sent.

    with Server(("127.0.0.1", 0), Handler) as server:
        if tls is not None:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        base = f"http{'s' if tls else ''}://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield base
        finally:
            server.shutdown()


def head(status: int = 200, **headers: object) -> bytes:
    fields = {"content-type": "text/html", "connection": "close"}
    fields |= {name.replace("_", "-"): str(value) for name, value in headers.items()}
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode("latin-1")


def on_wire(response: Response) -> bytes:
    length = {"content-length": len(response.body)}
    return head(response.status, **{**response.headers, **length}) + response.body


class Flaky:
    """Fails a share of responses. Which ones depends on the seed, not on the order of requests."""

    def __init__(self, site: Site, seed: int, share: float) -> None:
        self.faults: Counter[str] = Counter()
        self.asked: Counter[str] = Counter()
        self._site, self._seed, self._share = site, seed, share

    def __call__(self, request: Request, connection: socket.socket) -> None:
        target = request.url.removeprefix(request.base)
        self.asked[target] += 1
        dice = random.Random(f"{self._seed} {target} {self.asked[target]}")
        whole = on_wire(self._site(request))
        if dice.random() >= self._share:
            connection.sendall(whole)
            return
        fault = dice.choice(["reset", "500", "time-out", "cut-off"])
        self.faults[fault] += 1
        if fault == "reset":
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        elif fault == "500":
            connection.sendall(on_wire(Response.html("<h1>Oops</h1>", 500)))
        elif fault == "time-out":
            connection.recv(1)  # until the crawler hangs up
        else:
            connection.sendall(whole[: len(whole) - 1 - dice.randrange(len(whole) // 2)])
