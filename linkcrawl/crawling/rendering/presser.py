"""Give each press a clean tab of the browser."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from itertools import count
from typing import Final

from playwright.async_api import Error as PlaywrightError
from scrapy.crawler import Crawler

from linkcrawl.analysis.facets.plan import Press
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.scripted.screens import Trace
from linkcrawl.crawling.credentials import origin
from linkcrawl.crawling.reasons import FetchError, Reason
from linkcrawl.crawling.rendering.base import script
from linkcrawl.crawling.rendering.chromium import CLOSING_SECONDS, Chromium, is_alive
from linkcrawl.crawling.rendering.pressed_traffic import PressedTraffic
from linkcrawl.crawling.rendering.sitting import Sitting
from linkcrawl.crawling.rendering.stage import Stage
from linkcrawl.crawling.rendering.traffic import Tab, give_cookies
from linkcrawl.crawling.rendering.wire import Wire
from linkcrawl.extract import PageRefusedError

_TABS: Final = 4  # Each takes the browser some 100 MB.


class Presser:
    def __init__(self, crawler: Crawler, wire: Wire) -> None:
        self.chromium = Chromium(crawler)
        self._settings = crawler.settings
        self._wire = wire
        self._room = asyncio.Semaphore(_TABS)
        self._spare_tabs: list[Tab] = []
        self._jars = (f"press {number}" for number in count())

    async def press(self, press: Press) -> tuple[bytes, Trace]:
        """Raises `FetchError` if the page cannot be shown at all."""
        async with self._room:
            try:
                return await self._on_a_tab(press)
            except TimeoutError:
                raise FetchError(Reason.NOT_RENDERED, "its scripts never yield") from None
            except (PlaywrightError, PageRefusedError) as error:
                cause = self._wire.secrets.withheld(str(error).splitlines()[0])
                raise FetchError(Reason.NOT_RENDERED, cause) from None

    async def _on_a_tab(self, press: Press) -> tuple[bytes, Trace]:
        tab = await self._clean_tab(press.url)
        traffic = PressedTraffic(self._wire, next(self._jars), afresh=bool(press.again))
        stage = Stage(tab, traffic, PageReader(routes=press.routes), self._settings)
        try:
            outcome = await Sitting(stage, press).run()
            tab.traffic = None
            await tab.page.goto("about:blank", timeout=1000 * CLOSING_SECONDS)
        except BaseException:
            with suppress(Exception):
                await asyncio.wait_for(tab.page.context.close(), CLOSING_SECONDS)
            raise
        self._spare_tabs.append(tab)
        return outcome

    async def _clean_tab(self, url: str) -> Tab:
        """A page may keep its choices in its storage, so no two tabs share any."""
        self._spare_tabs = [tab for tab in self._spare_tabs if is_alive(tab.page.context)]
        if self._spare_tabs:
            tab = self._spare_tabs.pop()
            await tab.page.context.clear_cookies()
            everything = {"origin": origin(url), "storageTypes": "all"}
            await tab.session.send("Storage.clearDataForOrigin", everything)
        else:
            scripts = script("watch.js"), script("press.js")
            tab = await Tab.open(await self.chromium.new_context(*scripts))
        await give_cookies(tab.page.context, url, self._wire.resources.credentials.cookies_for(url))
        return tab
