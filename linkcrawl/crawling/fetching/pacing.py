"""When the next request may go to a host."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from scrapy.core.downloader import Slot


@dataclass(slots=True)
class Host:
    name: str
    connections: asyncio.Semaphore
    slot: Slot | None = None  # Scrapy's, whose delay AutoThrottle adjusts
    crawl_delay: float = 0.0  # what its robots.txt asks for
    last_sent: float = -float("inf")
    rests_until: float = 0.0
    single: bool = False
    line: asyncio.Lock = field(default_factory=asyncio.Lock)

    def go_singly(self) -> None:
        """Send one request at a time from now on: a burst would only be refused again."""
        if not self.single:
            self.single, self.connections = True, asyncio.Semaphore(1)

    @property
    def interval(self) -> float:
        """The least time between two requests. The slot adds any jitter of its own."""
        least = self.slot.delay * (1 - self.slot.jitter) if self.slot else 0.0
        return max(least, self.crawl_delay)


class Pacer:
    """The turns and rests of hosts, for the requests of one process."""

    def rest(self, host: Host, seconds: float) -> None:
        host.rests_until = max(host.rests_until, time.monotonic() + seconds)

    def take_turn(self, host: Host) -> float:
        """The seconds until it is worth asking again. With 0, the turn has been taken."""
        now = time.monotonic()
        wait = max(host.last_sent + host.interval, host.rests_until) - now
        if wait <= 0:
            host.last_sent = now
        return max(wait, 0.0)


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
