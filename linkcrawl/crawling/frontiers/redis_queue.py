"""What the workers of one crawl share in Redis. Losing any of it costs only repeated requests."""

from __future__ import annotations

import json
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from redis import RedisError
from scrapy import Request, Spider
from scrapy_redis.connection import get_redis
from scrapy_redis.queue import FifoQueue

from linkcrawl.crawling.fetching.pacing import Host, Pacer
from linkcrawl.pipelines.errors import InputError, LinkcrawlError

_SOCKET_SECONDS = 30
# What a crawl that nobody resumes leaves behind goes after a day.
_KEEP_SECONDS = 24 * 3_600

# KEYS: the host. ARGV: our interval and a rest, in seconds. Gives the wait; 0 takes the turn.
# All workers go by Redis's clock. Lua's numbers would be cut to integers, hence the strings.
_PACE = """
local time = redis.call("TIME")
local now, interval, rest = time[1] + time[2] / 1e6, tonumber(ARGV[1]), tonumber(ARGV[2])
local host = redis.call("HMGET", KEYS[1], "sent", "free")
local sent, free = tonumber(host[1] or 0), math.max(tonumber(host[2] or 0), now + rest)
local wait = math.max(sent + interval, free) - now
if wait <= 0 then sent, free = now, now + interval end
local exact = "%.6f"
redis.call("HSET", KEYS[1], "sent", exact:format(sent), "free", exact:format(free))
redis.call("EXPIRE", KEYS[1], math.ceil(free - now + interval) + 60)
return tostring(math.max(wait, 0))
"""


def connect(url: str) -> Any:
    try:
        return get_redis(url=url, socket_timeout=_SOCKET_SECONDS, decode_responses=True)
    except ValueError:
        raise InputError("LINKCRAWL_REDIS_URL must be like redis://host:6379/0.") from None


@contextmanager
def explaining_redis() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        message = f"Redis, at LINKCRAWL_REDIS_URL, failed: {str(error).rstrip('.')}."
        raise LinkcrawlError(f"{message} Run the same command to carry on.") from None


class _UrlAndDepth:
    """In place of scrapy-redis's pickles, which let whoever can write to Redis run code."""

    @staticmethod
    def dumps(request: dict[str, Any]) -> str:
        return json.dumps([request["url"], request["meta"]["depth"]])

    @staticmethod
    def loads(text: str) -> dict[str, Any]:
        url, depth = json.loads(text)
        return {"url": url, "meta": {"depth": depth, "verbatim_url": True}}


class RedisQueue:
    """One crawl's queue, the URLs handed out and not yet committed, and who is at work."""

    def __init__(self, redis: Any, key: str, spider: Spider, worker_timeout: float) -> None:
        self._redis = redis
        self._spider = spider
        self._worker_timeout_ms = round(1000 * worker_timeout)
        self._name = uuid.uuid4().hex
        self._key = key
        self._out, self._pages = f"{key}:out", f"{key}:pages"
        self._queue = self._queue_on(redis)

    def __len__(self) -> int:
        return len(self._queue)

    def reset(self, pages: int) -> None:
        self.clear()
        self._redis.set(self._pages, pages, ex=_KEEP_SECONDS)

    def clear(self) -> None:
        roles = (f"{self._key}:{role}" for role in ("present", "busy"))
        self._redis.delete(self._queue.key, self._out, self._pages, *roles)

    def offer(self, urls: Collection[tuple[str, int | None]]) -> None:
        if not urls:
            return
        with self._redis.pipeline() as together:
            together.sadd(self._out, *[url for url, _ in urls])
            queue = self._queue_on(together)
            for url, depth in urls:
                queue.push(Request(url, meta={"depth": depth, "verbatim_url": True}))
            for key in queue.key, self._out, self._pages:
                together.expire(key, _KEEP_SECONDS)
            together.execute()

    def pop(self) -> tuple[str, int | None] | None:
        request = self._queue.pop()
        return None if request is None else (request.url, request.meta["depth"])

    def claim(self, url: str) -> bool:
        return bool(self._redis.sadd(self._out, url))

    def handed_out(self) -> set[str]:
        return set(self._redis.smembers(self._out))

    def release(self, urls: Collection[str]) -> None:
        if urls:
            self._redis.srem(self._out, *urls)

    def count_pages(self, number: int) -> int:
        return int(self._redis.incrby(self._pages, number))

    def refill_lock(self) -> Any:
        return self._redis.lock(f"{self._key}:refill", timeout=self._worker_timeout_ms / 1000)

    def enter(self, role: str) -> None:
        """Be "present" or "busy", until we leave or are silent for too long."""
        with self._redis.pipeline() as together:
            together.set(f"{self._key}:{role}:{self._name}", 1, px=self._worker_timeout_ms)
            together.sadd(f"{self._key}:{role}", self._name)
            together.expire(f"{self._key}:{role}", _KEEP_SECONDS)
            together.execute()

    def leave(self, role: str) -> None:
        self._redis.delete(f"{self._key}:{role}:{self._name}")

    def anyone(self, role: str) -> bool:
        keys = [
            f"{self._key}:{role}:{name}" for name in self._redis.smembers(f"{self._key}:{role}")
        ]
        return bool(keys and self._redis.exists(*keys))

    def _queue_on(self, server: Any) -> Any:
        return FifoQueue(server, self._spider, f"{self._key}:queue", _UrlAndDepth)


class SharedPacer(Pacer):
    """A host's turns and rests hold for every worker on one Redis, whichever crawl it is in."""

    def __init__(self, redis: Any) -> None:
        self._pace = redis.register_script(_PACE)

    def rest(self, host: Host, seconds: float) -> None:
        if seconds > 0:
            self._ask(host, seconds)

    def take_turn(self, host: Host) -> float:
        return self._ask(host, 0)

    def _ask(self, host: Host, rest: float) -> float:
        with explaining_redis():
            return float(self._pace([f"linkcrawl:host:{host.name}"], [host.interval, rest]))
