"""Keep a crawl of a public site out of the network that the crawler runs in."""

from __future__ import annotations

import socket
from collections.abc import Iterable, Mapping, Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any, Protocol

from linkcrawl.crawling.reasons import Reason, RefusedError

Address = IPv4Address | IPv6Address

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached.
_CARRYING_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96")))


class Resolver(Protocol):
    """As aiohttp has them. Each answer has its address under "host"."""

    async def resolve(
        self, host: str, port: int, family: socket.AddressFamily
    ) -> Sequence[Mapping[str, Any]]: ...

    async def close(self) -> None: ...


def is_public(address: Address) -> bool:
    address = _unwrapped(address)
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


class AddressGuard:
    """Looks hosts up, and withholds their private addresses.

    A start host that is private when first asked may be reached. If all are, so may other private
    hosts, though never link-local ones, where clouds keep their secrets.
    """

    def __init__(self, resolver: Resolver, start_hosts: Iterable[str] = ()) -> None:
        self.start_hosts = set(start_hosts)
        self._resolver = resolver
        self._is_private: dict[str, bool] = {}  # by start host

    async def addresses(self, host: str) -> tuple[str, ...]:
        """Those that may be connected to, or none if DNS has none. Raises `RefusedError`."""
        answers = await self._look_up(host)
        allowed = [answer for answer in answers if await self.allows(host, ip_address(answer))]
        if answers and not allowed:
            where = host if answers == [host] else f"{host} is at {answers[0]}"
            raise RefusedError(Reason.PRIVATE_ADDRESS, where)
        return tuple(allowed)

    async def allows(self, host: str, address: Address) -> bool:
        if self._is_private.get(host) or is_public(address):
            return True
        return not _unwrapped(address).is_link_local and await self._starts_inside()

    async def close(self) -> None:
        await self._resolver.close()

    async def _starts_inside(self) -> bool:
        for host in self.start_hosts - self._is_private.keys():  # A resumed crawl may not ask.
            await self._look_up(host)
        return all(self._is_private.get(host) for host in self.start_hosts)

    async def _look_up(self, host: str) -> list[str]:
        answers = [host]
        if not _is_address(host):
            try:
                results = await self._resolver.resolve(host, 0, socket.AF_UNSPEC)
            except (OSError, UnicodeError):
                return []
            answers = [result["host"] for result in results]
        if answers and host in self.start_hosts:
            self._is_private.setdefault(host, not any(is_public(ip_address(a)) for a in answers))
        return answers


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _unwrapped(address: Address) -> Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRYING_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
