"""The download handler: wait for the host's turn, then send the request."""

from __future__ import annotations

import asyncio
import time
from http import HTTPStatus
from typing import Final

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcrawl.crawling.fetching.client import Body, text_headers
from linkcrawl.crawling.fetching.pacing import Host, retry_after
from linkcrawl.crawling.reasons import HaltedError, Reason, RefusedError
from linkcrawl.crawling.run import run_of
from linkcrawl.pipelines.errors import LinkcrawlError

# Keys of `Request.meta`.
BACKOFF: Final = "backoff"  # seconds to wait first
BODY: Final = "body"  # a `Body`
SENDER: Final = "sender"  # an async function that sends a request meant for a renderer

# After a 429 that names no time. Each retry also waits longer than the last.
_UNSTATED_REST_SECONDS = 1.0


def page_request(url: str, **meta: object) -> Request:
    """A request for a normal URL, which Scrapy must not escape again."""
    return Request(url, dont_filter=True, meta={"verbatim_url": True, **meta})


class PoliteDownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._run = run_of(crawler)

    async def download_request(self, request: Request) -> Response:
        run, meta = self._run, request.meta
        async with run.halt.cuts_short():
            if BACKOFF in meta:
                await asyncio.sleep(meta[BACKOFF])
            response: Response = await meta.get(SENDER, self._send)(request)
        return response

    async def _send(self, request: Request) -> Response:
        run, meta = self._run, request.meta
        host = run.pacer.host(request.url)
        headers = text_headers(request)
        async with host.connections:
            await run.pacer.turn(host)
            if host.closed:
                raise RefusedError(Reason.RETRY_AFTER)
            began = time.monotonic()
            response = await run.client.get(request.url, headers, meta.get(BODY, Body.HTML))
            host.has_answered = True
            if response.status >= HTTPStatus.BAD_REQUEST:  # before the next request's turn
                self._rest_if_asked(host, response)
        meta["download_latency"] = time.monotonic() - began
        return response

    async def close(self) -> None:
        await self._run.client.close()

    def _rest_if_asked(self, host: Host, response: Response) -> None:
        if response.status == HTTPStatus.TOO_MANY_REQUESTS:
            host.go_singly()
        seconds = retry_after(text_headers(response))
        if seconds is None:
            if response.status == HTTPStatus.TOO_MANY_REQUESTS:
                self._run.pacer.rest(host, _UNSTATED_REST_SECONDS)
        elif seconds <= self.crawler.settings.getfloat("LINKCRAWL_MAX_RETRY_AFTER"):
            self._run.pacer.rest(host, seconds)
            self._run.explain_wait(f"{host.name} asks for a rest of {seconds:g} s", seconds)
        elif response.url in self._run.policy.scope:
            message = f"{host.name} asks for a rest of {seconds:,.0f} s (Retry-After)."
            self._run.halt.stop(LinkcrawlError(f"{message} Run the same command after that."))
            raise HaltedError
        else:  # Another site is not worth stopping for; it is left alone from now on.
            host.closed = True
