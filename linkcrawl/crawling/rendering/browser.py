"""Render each page in Chromium."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext
from playwright.async_api import Error as PlaywrightError
from scrapy.crawler import Crawler

from linkcrawl.crawling.reasons import FetchError, Reason
from linkcrawl.crawling.rendering import base
from linkcrawl.crawling.rendering.base import Renderer, Rendering, Source
from linkcrawl.crawling.rendering.chromium import CLOSING_SECONDS, Chromium, is_alive
from linkcrawl.crawling.rendering.traffic import PageTraffic, Tab, give_cookies


class BrowserRenderer(Renderer):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._chromium = Chromium(crawler)
        self._spare_tabs: list[Tab] = []
        self._opening = asyncio.Lock()
        self._open_context: BrowserContext | None = None

    async def _start(self) -> None:
        await self._chromium.start()

    async def _context(self) -> BrowserContext:
        async with self._opening:
            if self._open_context is None or not is_alive(self._open_context):
                self._spare_tabs.clear()
                self._open_context = await self._chromium.new_context(self._watch)
        return self._open_context

    async def _render(self, source: Source) -> Rendering:
        traffic = PageTraffic(self._resources, source)
        tab, reusable = None, False
        try:
            async with asyncio.timeout(self._timeout):
                tab = await self._tab_for(source.url)
                tab.traffic = traffic
                await tab.page.goto(source.url, wait_until="commit", timeout=0)
            rendering = await self._built(tab, traffic)
            reusable = True
            return rendering
        except TimeoutError:
            raise FetchError(Reason.NOT_RENDERED, "its scripts never yield") from None
        except PlaywrightError as error:
            if traffic.moved_to is not None:
                return Rendering(moved_to=traffic.moved_to)
            raise FetchError(Reason.NOT_RENDERED, str(error).splitlines()[0]) from None
        finally:
            if tab is not None:
                await self._put_away(tab, reusable)

    async def _tab_for(self, url: str) -> Tab:
        """Its scripts can read the cookies that the crawl holds for the URL."""
        context = await self._context()
        await give_cookies(context, url, self._resources.cookies(url))
        return self._spare_tabs.pop() if self._spare_tabs else await Tab.open(context)

    async def _put_away(self, tab: Tab, reusable: bool) -> None:
        """A new tab is a new process, which costs more than most pages do."""
        tab.traffic = None
        if reusable:
            with suppress(PlaywrightError):
                await tab.page.goto("about:blank", timeout=1000 * CLOSING_SECONDS)
                self._spare_tabs.append(tab)
                return
        with suppress(PlaywrightError, TimeoutError):
            await asyncio.wait_for(tab.page.close(), CLOSING_SECONDS)

    async def _built(self, tab: Tab, traffic: PageTraffic) -> Rendering:
        """Time spent waiting for the site, or for our turn at it, is not held against the page."""
        clock, left, state = asyncio.get_running_loop().time, self._timeout, "building"
        while state == "building" and left > 0 and traffic.moved_to is None:
            await traffic.answered()
            began = clock()
            await asyncio.sleep(base.STEP_SECONDS)
            state = await asyncio.wait_for(tab.page.evaluate(self._step), self._timeout)
            left -= clock() - began
        if traffic.moved_to is not None:
            return Rendering(moved_to=traffic.moved_to)
        markup = await asyncio.wait_for(tab.page.evaluate("linkcrawl.html()"), self._timeout)
        return Rendering(str(markup), complete=state == "built")
