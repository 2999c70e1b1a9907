"""When the next request may go to a host."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from scrapy.settings import BaseSettings

from linkcrawl.pipelines import urls


@dataclass(slots=True)
class Host:
    name: str
    delay: float  # ours, which AutoThrottle adjusts
    connections: asyncio.Semaphore
    crawl_delay: float = 0.0  # what its robots.txt asks for
    last_sent: float = -float("inf")
    rests_until: float = 0.0
    single: bool = False
    has_answered: bool = False
    closed: bool = False  # it asked for a longer rest than we wait for
    line: asyncio.Lock = field(default_factory=asyncio.Lock)

    def go_singly(self) -> None:
        """Send one request at a time from now on: a burst would only be refused again."""
        if not self.single:
            self.single, self.connections = True, asyncio.Semaphore(1)

    @property
    def interval(self) -> float:
        return max(self.delay, self.crawl_delay)


class Pacer:
    """Spaces requests out by our delay, `Crawl-delay` and `Retry-After`, just before they go."""

    def __init__(self, settings: BaseSettings) -> None:
        self.first_delay = settings.getfloat("DOWNLOAD_DELAY")
        self._connections = max(1, settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self._hosts: dict[str, Host] = {}

    def host(self, url: str) -> Host:
        name = urls.host(url)
        if name not in self._hosts:
            self._hosts[name] = Host(name, self.first_delay, asyncio.Semaphore(self._connections))
        return self._hosts[name]

    def rest(self, host: Host, seconds: float) -> None:
        host.rests_until = max(host.rests_until, time.monotonic() + seconds)

    async def turn(self, host: Host) -> None:
        async with host.line:
            # A rest may begin, or the delay grow, during the wait.
            while (wait := self._wait(host)) > 0:
                await asyncio.sleep(wait)
            host.last_sent = time.monotonic()

    def _wait(self, host: Host) -> float:
        return max(host.last_sent + host.interval, host.rests_until) - time.monotonic()


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a response asks us to wait. A date is read by the server's own clock."""
    value = headers.get("retry-after", "").strip()
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    until = _timestamp(value)
    if until is None:
        return None
    return max(0.0, until - (_timestamp(headers.get("date", "")) or time.time()))


def _timestamp(date: str) -> float | None:
    try:
        parsed = parsedate_tz(date)
        return None if parsed is None else mktime_tz(parsed)
    except (ValueError, OverflowError):
        return None
