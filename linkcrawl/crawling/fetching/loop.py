"""The event loop of a crawl, which opens the connections of Scrapy's aiohttp handler.

That handler takes no resolver, TLS context or parser of ours. But it asks the loop for each
address and connection, and ASYNCIO_EVENT_LOOP chooses the loop.
"""

from __future__ import annotations

import asyncio
import socket
import ssl
import sys
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, Final
from weakref import WeakSet

import certifi

from linkcrawl.crawling.fetching import guard
from linkcrawl.crawling.fetching.heads import END_OF_HEAD, MAX_HEAD_BYTES, repaired
from linkcrawl.crawling.reasons import Reason, RefusedError

if sys.platform == "win32":  # Only this loop can start a browser there, whatever the default is.
    from asyncio import ProactorEventLoop as _SystemLoop
else:
    from asyncio import SelectorEventLoop as _SystemLoop

_LEGACY_SERVER_CONNECT = 0x4  # OpenSSL's option, which `ssl` names only from Python 3.12


@dataclass(slots=True)
class Exchange:
    """One request, as its connection sees it."""

    method: bytes
    addresses: Sequence[str] | None  # those that the guard allows; None if it has no say
    times_sent: int = 0
    head: bytes = b""  # of the response


# Set only within the handler's tasks, so a plug-in's connections are left alone.
EXCHANGE: Final[ContextVar[Exchange | None]] = ContextVar("exchange", default=None)


class CrawlLoop(_SystemLoop):
    """Connects only to addresses that the guard has checked, and accepts what browsers do."""

    def __init__(self) -> None:
        super().__init__()
        self._tls_contexts: WeakSet[ssl.SSLContext] = WeakSet()

    async def getaddrinfo(self, host: Any, port: Any, **hints: Any) -> list[Any]:
        exchange = EXCHANGE.get()
        if exchange is None or exchange.addresses is None:
            return await super().getaddrinfo(host, port, **hints)
        return [_address_info(address, port) for address in exchange.addresses]

    async def sock_connect(self, sock: socket.socket, address: Any) -> None:
        """With aiodns installed, aiohttp looks the name up again without asking the loop."""
        exchange, peer = EXCHANGE.get(), address[0]
        if exchange is not None and exchange.addresses is not None:
            checked = map(ip_address, exchange.addresses)
            if ip_address(peer) not in checked and not guard.is_public(ip_address(peer)):
                raise RefusedError(Reason.PRIVATE_ADDRESS, peer)
        await super().sock_connect(sock, address)

    async def create_connection(
        self, protocol_factory: Callable[[], Any], *arguments: Any, **options: Any
    ) -> tuple[Any, Any]:
        if EXCHANGE.get() is None:
            return await super().create_connection(protocol_factory, *arguments, **options)
        self._prepare(options.get("ssl"))
        connection = _Connection(protocol_factory())
        await super().create_connection(lambda: connection, *arguments, **options)
        return connection, connection.protocol

    async def start_tls(
        self, transport: Any, protocol: Any, sslcontext: ssl.SSLContext, **options: Any
    ) -> Any:
        """As through a proxy's tunnel."""
        if not isinstance(transport, _Connection):
            return await super().start_tls(transport, protocol, sslcontext, **options)
        self._prepare(sslcontext)
        secure = _Connection(protocol)
        secure.transport = await super().start_tls(
            transport.transport, secure, sslcontext, **options
        )
        return secure.transport and secure

    def _prepare(self, context: object) -> None:
        if not isinstance(context, ssl.SSLContext) or context in self._tls_contexts:
            return
        self._tls_contexts.add(context)
        if context.verify_mode == ssl.CERT_NONE:
            context.options |= _LEGACY_SERVER_CONNECT
        else:  # Mozilla's roots, since some systems give Python none.
            context.load_verify_locations(certifi.where())


class _Connection(asyncio.Protocol):
    """Stands between a transport and aiohttp's protocol, and repairs each response's head."""

    def __init__(self, protocol: Any) -> None:
        self.protocol = protocol
        self.transport: Any = None
        self._awaited: Exchange | None = None
        self._head = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self.transport, name)

    def write(self, data: bytes) -> None:
        if (exchange := EXCHANGE.get()) is not None and self._awaited is None:
            self._awaited = exchange
            exchange.times_sent += data[: len(exchange.method)] == exchange.method
            if exchange.method == b"GET":  # No browser sends this, and some firewalls mind it.
                data = data.replace(b"\r\nContent-Length: 0\r\n", b"\r\n", 1)
        self.transport.write(data)

    def writelines(self, chunks: Iterable[bytes]) -> None:
        self.write(b"".join(chunks))

    def data_received(self, data: bytes) -> None:
        if self._awaited is not None:
            data = self._with_head_repaired(self._awaited, self._head + data)
        if data:
            self.protocol.data_received(data)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport
        self.protocol.connection_made(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.protocol.connection_lost(exc)

    def pause_writing(self) -> None:
        self.protocol.pause_writing()

    def resume_writing(self) -> None:
        self.protocol.resume_writing()

    def _with_head_repaired(self, exchange: Exchange, data: bytes) -> bytes:
        """What can be passed on of `data`. The start of a head is held back until it is whole."""
        while end := END_OF_HEAD.search(data, 0, MAX_HEAD_BYTES):
            head, data = repaired(data[: end.end()]), data[end.end() :]
            if not head.startswith(b" 1", len(b"HTTP/1.1")):  # Such as 103, before the real one.
                self._awaited, self._head, exchange.head = None, b"", head
                return head + data
        if len(data) < MAX_HEAD_BYTES:
            self._head = data
            return b""
        self._awaited, self._head = None, b""
        return data  # which aiohttp refuses


def _address_info(address: str, port: int) -> tuple[Any, ...]:
    if ":" in address:
        return socket.AF_INET6, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, port, 0, 0)
    return socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, port)
