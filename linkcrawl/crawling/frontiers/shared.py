"""One crawl by several workers, on scrapy-redis's queue and a PostgreSQL store."""

from __future__ import annotations

import asyncio
import hashlib
import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

from redis.exceptions import LockError
from scrapy import Spider

from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.frontiers.redis_queue import (
    RedisQueue,
    SharedPacer,
    connect,
    explaining_redis,
)
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.middlewares.pacing import PacingMiddleware
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.storing import Visit

_OFFERED_AT_ONCE = 500
_POLL_SECONDS = 0.1
# Finishing a large crawl takes a while. A worker killed at it keeps the others out this long.
_MEMBERSHIP_LOCK_SECONDS = 120
# A worker sends this many heartbeats within LINKCRAWL_WORKER_TIMEOUT.
_HEARTBEATS = 5


class SharedFrontier(Frontier):
    """The store is still the frontier; Redis only hands it out.

    Whoever finds the queue empty fills it with queued URLs of the store that are not handed out.
    A killed worker's URLs stay queued there, so once no living worker is busy, all are handed out
    again. When that finds none, the crawl is finished.
    """

    def __init__(self, run: CrawlRun, spider: Spider) -> None:
        super().__init__(run)
        if run.store.is_file:
            raise InputError(
                "Workers that share a crawl need a PostgreSQL store. "
                "Give one with --store, or unset LINKCRAWL_REDIS_URL."
            )
        self._worker_timeout = run.settings.getfloat("LINKCRAWL_WORKER_TIMEOUT")
        self._uncommitted: list[str] = []
        self._ended = self._knows_starts = False
        self._look_at = self._heartbeat_at = 0.0
        self._redis = connect(run.settings["LINKCRAWL_REDIS_URL"])
        if (pacing := spider.crawler.get_downloader_middleware(PacingMiddleware)) is not None:
            pacing.pacer = SharedPacer(self._redis)
        options = run.options
        identity = json.dumps([options.spider, sorted(options.start_urls), options.identity()])
        key = f"linkcrawl:{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        # One worker at a time joins or leaves, so that only one begins or finishes the crawl.
        self._membership_lock = self._redis.lock(
            f"{key}:door", timeout=_MEMBERSHIP_LOCK_SECONDS, raise_on_release_error=False
        )
        with explaining_redis(), self._membership_lock:
            alone = self._join()
            crawl_key = f"{key}:{run.crawl.id}:{run.crawl.started_at}"
            self._queue = RedisQueue(self._redis, crawl_key, spider, self._worker_timeout)
            if alone:
                self._queue.reset(run.pages)
            self._queue.enter("present")

    def take(self) -> Visit | None:
        with explaining_redis():
            return super().take()

    def claim(self, url: str) -> bool:
        with explaining_redis():
            if self._settled([url]) or not self._queue.claim(url):
                return False
        return super().claim(url)

    def done(self, visit: Visit) -> None:
        super().done(visit)
        self._uncommitted += visit.urls
        if visit.queue or not self._visits:
            self._look_at = 0.0
        if visit.page is None and self._run.options.max_pages is not None:
            with explaining_redis():
                self._queue.count_pages(-1)

    @property
    def exhausted(self) -> bool:
        return self._ended

    async def late_arrivals(self) -> AsyncIterator[Visit]:
        run, room = self._run, self._run.settings.getint("CONCURRENT_REQUESTS")
        while run.shutdown.cause is None and (self._visits or not (self._ended or self.at_limit)):
            try:
                self._heartbeat()
                visit = self.take() if self._visits < room else None
            except Exception as error:
                run.shutdown.request(error)
                return
            if visit is None:
                await asyncio.sleep(_POLL_SECONDS)
            else:
                yield visit

    def close(self) -> None:
        run = self._run
        if run.closed:
            return
        try:
            with explaining_redis(), self._membership_lock:
                self._queue.leave("busy")
                self._queue.leave("present")
                if run.shutdown.cause is None and run.good_url is None:
                    run.recall_starts()
                stays = not self._ended and self._queue.anyone("present")
                leaves = stays or run.store.crawl(run.crawl.id).finished
                run.close(exhausted=self._ended, leaves_to_others=leaves)
                if not stays:
                    self._queue.clear()
        except LinkcrawlError as error:
            run.shutdown.request(error)
            run.close(exhausted=False, leaves_to_others=True)
        finally:
            self._redis.close()

    def _join(self) -> bool:
        """Open the run, and say whether no other worker is on its crawl."""
        run = self._run
        latest = run.latest_crawl()
        alone = latest is None or latest.finished or not run.store.is_busy(latest)
        if not alone:  # --fresh is the first worker's business.
            run.options = replace(run.options, fresh=False)
        run.open(shared=True, retry_failed=alone)
        return alone

    def _has_room(self) -> bool:
        limit = self._run.options.max_pages
        if limit is None or self._queue.count_pages(1) <= limit:
            return True
        self._queue.count_pages(-1)
        return False

    def _refill(self) -> None:
        if not self._pop() and not self._ended and time.monotonic() >= self._look_at:
            self._commit()
            if not self._visits:
                self._queue.leave("busy")
            self._fill_queue()
            self._look_at = 0.0 if self._pop() else time.monotonic() + _POLL_SECONDS

    def _pop(self) -> bool:
        if not self._visits:  # Nobody may see the queue empty and us idle while we hold a URL.
            if not len(self._queue):
                return False
            self._queue.enter("busy")
        if (popped := self._queue.pop()) is None:
            return False
        url, depth = popped
        if depth != 0 and not self._knows_starts:  # Another worker may have widened the scope.
            self._knows_starts = True
            self._run.recall_starts()
        self._ready[url] = depth
        return True

    def _fill_queue(self) -> None:
        queue, lock = self._queue, self._queue.refill_lock()
        if not lock.acquire(blocking=False):
            return
        try:
            if len(queue):
                return
            all_idle = not queue.anyone("busy") and not self._visits
            if all_idle:
                queue.release(queue.handed_out())
            # Read before the store, since a URL leaves this set only after its commit.
            taken = queue.handed_out() | self._active
            queued = self._run.writer.frontier(
                _OFFERED_AT_ONCE, self._run.options.depth_limit, taken
            )
            queue.offer(queued)
            self._ended = all_idle and not queued
        finally:
            with suppress(LockError):
                lock.release()

    def _commit(self) -> None:
        self._run.writer.flush()
        self._queue.release(self._uncommitted)
        self._uncommitted = []

    def _heartbeat(self) -> None:
        if time.monotonic() - self._heartbeat_at >= self._worker_timeout / _HEARTBEATS:
            self._heartbeat_at = time.monotonic()
            with explaining_redis():
                self._queue.enter("present")
                if self._visits or self._uncommitted:
                    self._queue.enter("busy")
                self._commit()
