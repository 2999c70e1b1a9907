"""Keep a crawl of a public site out of the network that the crawler runs in."""

from __future__ import annotations

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult

from linkcrawl.crawling.reasons import Reason, RefusedError
from linkcrawl.pipelines import urls

Address = IPv4Address | IPv6Address

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached.
_CARRYING_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96")))


def is_public(address: Address) -> bool:
    address = _unwrapped(address)
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


@lru_cache(maxsize=1024)
def literal_address(host: str) -> Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


class AddressGuard(AbstractResolver):
    """A resolver that withholds private addresses.

    The client connects only to what this returns, so an answer cannot change between the check
    and the connection. A start host that is private when first asked may be reached. If all are,
    so may other private hosts, though never link-local ones, where clouds keep their secrets.
    """

    def __init__(self, resolver: AbstractResolver, start_urls: Iterable[str]) -> None:
        self._resolver = resolver
        self._start_hosts = {urls.host(url).strip("[]") for url in start_urls}
        self._is_private: dict[str, bool] = {}  # by start host
        for host in self._start_hosts:
            if (address := literal_address(host)) is not None:
                self._is_private[host] = not is_public(address)

    async def starts_inside(self) -> bool:
        for host in self._start_hosts - self._is_private.keys():  # A resumed crawl may not ask.
            try:
                await self._look_up(host, 0, socket.AF_UNSPEC)
            except OSError:
                return False
        return all(self._is_private.get(host) for host in self._start_hosts)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._look_up(host, port, family)
        allowed = [a for a in answers if await self._allows(host, ip_address(a["host"]))]
        if not allowed:
            raise RefusedError(Reason.PRIVATE_ADDRESS, f"{host} is at {answers[0]['host']}")
        return allowed

    async def check(self, host: str, *, proxied: bool) -> None:
        """Judge a host that the client will not resolve: an address, or one behind a proxy."""
        if (address := literal_address(host)) is not None:
            if not await self._allows(host.strip("[]"), address):
                raise RefusedError(Reason.PRIVATE_ADDRESS, host)
        elif proxied:
            try:
                await self.resolve(host, 0, socket.AF_UNSPEC)
            except OSError:
                return  # Behind some proxies, only the proxy knows outside names.

    async def close(self) -> None:
        await self._resolver.close()

    async def _look_up(
        self, host: str, port: int, family: socket.AddressFamily
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        if host in self._start_hosts:
            public = any(is_public(ip_address(answer["host"])) for answer in answers)
            self._is_private.setdefault(host, not public)
        return answers

    async def _allows(self, host: str, address: Address) -> bool:
        if self._is_private.get(host) or is_public(address):
            return True
        return not _unwrapped(address).is_link_local and await self.starts_inside()


def _unwrapped(address: Address) -> Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRYING_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
