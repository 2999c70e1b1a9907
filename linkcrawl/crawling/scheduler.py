"""Scrapy's scheduler, fed also by a frontier that is kept in the store."""

from __future__ import annotations

from collections import deque
from typing import Any

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler

from linkcrawl.crawling.fetching.messages import VISIT
from linkcrawl.crawling.visitor import Visitor


class FrontierScheduler(Scheduler):
    """A visit's retries and redirects go first, then a subclass's own requests, then new visits.

    The engine asks again whenever a request has been dealt with.
    """

    visitor: Visitor | None = None  # once the spider has opened its frontier

    def open(self, spider: Spider) -> Any:
        self._follow_ups: deque[Request] = deque()
        return super().open(spider)

    def enqueue_request(self, request: Request) -> bool:
        if VISIT not in request.meta:
            return super().enqueue_request(request)
        self._follow_ups.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._is_stopping():
            return None
        if self._follow_ups:
            return self._follow_ups.popleft()
        if len(self):
            return super().next_request()
        return self.visitor.next_request() if self.visitor else None

    def has_pending_requests(self) -> bool:
        return not self._is_stopping() and bool(self._follow_ups or len(self))

    def close(self, reason: str) -> Any:
        """End the run here, before extensions are told that the spider has closed."""
        if self.visitor is not None:
            self.visitor.end(reason)
        return super().close(reason)

    def _is_stopping(self) -> bool:
        return self.visitor is not None and self.visitor.shutdown.cause is not None
