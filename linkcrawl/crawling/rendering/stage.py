"""One tab, on which a page is looked at and pressed."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Final

from playwright.async_api import Error as PlaywrightError
from scrapy.settings import BaseSettings

from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.scripted.pressables import Pressables, filters_of
from linkcrawl.analysis.facets.read.scripted.screens import identity_of, results_in
from linkcrawl.analysis.facets.read.view import Card, Group
from linkcrawl.crawling.rendering.pressed_traffic import PressedTraffic
from linkcrawl.crawling.rendering.traffic import Tab
from linkcrawl.extract import Extractor
from linkcrawl.pipelines import urls

HTML: Final = {"content-type": "text/html; charset=utf-8"}
_LOOK_SECONDS: Final = 0.05
# In steps, which a busy machine stretches as it does the page's work. A script may wait for about a
# second after a press, in case another follows.
_PATIENCE: Final = 16
_LONG_PATIENCE: Final = 80
_STEPS_A_CHANGE: Final = 4  # so that a page with a clock is not read over and over
_NAVIGATED: Final = re.compile("context was destroyed|navigat|linkcrawl is not defined")


class Look:
    """The screen at one moment, as the analysis will read it."""

    def __init__(self, markup: str, address: str, reader: PageReader, place: str) -> None:
        self.markup = markup.encode(errors="replace")
        self.address = urls.normalise(address, routes=True)
        self.view = reader.view(Extractor().page(self.address, 200, HTML, self.markup, 0.0))
        self.results = results_in(self.view, place, only=bool(place))
        self.cards: tuple[Card, ...] = self.results.cards if self.results else ()
        self.shown = list(map(identity_of, self.cards))

    @property
    def has_content(self) -> bool:
        is_listing = self.results is not None and self.results.score >= RECORD_LIKE
        return is_listing or self.view.is_product or self.view.has_basket

    def shows_the_same(self, other: Look) -> bool:
        return (self.shown, self.view.numbers) == (other.shown, other.view.numbers)

    @cached_property
    def pressables(self) -> Pressables:
        return Pressables(self.markup, self.view, self.results)

    @cached_property
    def filters(self) -> list[Group]:
        return filters_of(replace(self.view, groups=self.pressables.safe_groups()), links=True)


class Stage:
    def __init__(
        self, tab: Tab, traffic: PressedTraffic, reader: PageReader, settings: BaseSettings
    ) -> None:
        self.traffic = tab.traffic = traffic
        self._page = tab.page
        self._reader = reader
        self._timeout = settings.getfloat("LINKCRAWL_RENDER_TIMEOUT")
        self._quiet_ms = 1000 * settings.getfloat("LINKCRAWL_RENDER_QUIET")
        self._place = ""  # of the results, on the first screen that had some

    async def load(self, url: str, place: str) -> Look:
        """`place` is that of the results, if it is known."""
        try:
            await self._page.goto(url, wait_until="commit", timeout=0)
        except PlaywrightError as error:
            raise self.traffic.page_failure or error from None
        self._place = place
        look = await self.outcome(lambda look: bool(look.cards) if place else look.has_content)
        # With one result, or none, only their place tells them from the page's other lists.
        results = results_in(look.view, place)
        self._place = results.place if results else ""
        return await self.look() if results != look.results else look

    async def look(self) -> Look:
        markup = await self.call("screen") or await self._after_moving()
        return Look(markup, self._page.url, self._reader, self._place)

    async def outcome(self, is_there: Callable[[Look], bool]) -> Look:
        """The screen once it has settled. If what is awaited is not there, it gets more time.

        Results that were there and have gone are most likely on their way, and get longest.
        """
        await self.settle()
        look, steps = await self.look(), 0
        while not is_there(look) and steps < self._patience(look):
            steps += 1
            await asyncio.sleep(_LOOK_SECONDS)
            if await self.call("hasChanged") is not False or not self.traffic.is_idle:
                await self.settle()
                look, steps = await self.look(), steps + _STEPS_A_CHANGE
        return look

    def _patience(self, look: Look) -> int:
        is_emptied = self._place and not (
            look.cards or look.view.says_empty or self.traffic.failure
        )
        return _LONG_PATIENCE if is_emptied else _PATIENCE

    async def settle(self) -> None:
        """Time spent waiting for the site, or for our turn at it, is not held against the page."""
        clock, left = asyncio.get_running_loop().time, self._timeout
        replies = self.traffic.replies
        while left > 0:
            await self.traffic.answered()
            began, answered, replies = (
                clock(),
                replies != self.traffic.replies,
                self.traffic.replies,
            )
            await asyncio.sleep(_LOOK_SECONDS)
            settled = await self.call("isSettled", self._quiet_ms, answered)
            if settled and self.traffic.is_idle and replies == self.traffic.replies:
                return
            left -= clock() - began

    async def call(self, tool: str, *arguments: object) -> Any:
        """None if the page has just given way to another."""
        calling = self._page.evaluate(f"all => linkcrawl.{tool}(...all)", list(arguments))
        try:
            return await asyncio.wait_for(calling, self._timeout)
        except PlaywrightError as error:
            if not _NAVIGATED.search(str(error)):
                raise
        return None

    async def _after_moving(self) -> str:
        await self.settle()
        return await self.call("screen") or ""
