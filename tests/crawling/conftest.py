import socket
from ipaddress import ip_address
from urllib.request import getproxies

import pytest
from aiohttp.abc import AbstractResolver

from linkcrawl.crawling.fetching import guard


@pytest.fixture(autouse=True)
def without_the_users_proxy(monkeypatch):
    for scheme in getproxies():
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme.upper()}_PROXY", raising=False)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "linkcrawl.db"


@pytest.fixture
def loopback_is_public(monkeypatch):
    """Let 127.0.0.1 play a public address, so that no test aims at any but its own servers."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == ip_address("127.0.0.1"))


@pytest.fixture
def dns():
    """Settings with a fake resolver: "inner" names are private, "unknown" ones have no address."""

    class FakeResolver(AbstractResolver):
        async def resolve(self, host, port=0, family=socket.AF_INET):
            if host.startswith("unknown"):
                raise socket.gaierror(socket.EAI_NONAME, "no such name")
            address, family = "127.0.0.1", socket.AF_INET
            if host.startswith("inner"):
                address, family = "::ffff:127.0.0.1", socket.AF_INET6
            answer = {"host": address, "port": port, "family": family, "proto": 0, "flags": 0}
            return [{"hostname": host, **answer}]

        async def close(self):
            pass

    return {"LINKCRAWL_RESOLVER": FakeResolver}


@pytest.fixture(autouse=True)
def without_real_dns(monkeypatch):
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost", "::ffff:7f00:1"), f"DNS was asked for {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
