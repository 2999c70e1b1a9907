"""Render in Chromium, which scrapy-playwright's settings start."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
from contextlib import suppress

from playwright.async_api import Browser, BrowserContext
from playwright.async_api import Error as PlaywrightError
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy_playwright.handler import Config
from scrapy_playwright.provider import PlaywrightBrowserProvider

from linkcrawl.crawling.credentials import origin
from linkcrawl.crawling.reasons import FetchError, Reason
from linkcrawl.crawling.rendering import base
from linkcrawl.crawling.rendering.base import Renderer, RendererDownError, Rendering, Source
from linkcrawl.crawling.rendering.traffic import PageTraffic, Tab

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The browser itself can reach nothing. All that a page loads goes through Scrapy's downloader.
_OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_CLOSING_SECONDS = 5
_NO_SANDBOX = re.compile("sandboxing failed|No usable sandbox|SUID sandbox|Failed to move to new")


class BrowserRenderer(Renderer):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spare_tabs: list[Tab] = []
        self._launching = asyncio.Lock()
        self._browser: Browser | None = None
        config = Config.from_settings(crawler.settings)
        self._provider = PlaywrightBrowserProvider(config)
        options = config.launch_options
        program = crawler.settings["LINKCRAWL_CHROMIUM"] or next(
            filter(None, map(shutil.which, _PROGRAMS)), None
        )
        options.setdefault("executable_path", program)  # None is Playwright's own download.
        # Chromium refuses to run as root with its sandbox.
        options.setdefault("chromium_sandbox", not (hasattr(os, "geteuid") and os.geteuid() == 0))
        options.update(args=[*_OFFLINE, *options.get("args", ())], handle_sigint=False)
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def _start(self) -> None:
        try:
            await self._provider.start()
            await self._context()
        except (PlaywrightError, OSError) as error:
            if _NO_SANDBOX.search(str(error)):
                raise RendererDownError(
                    "Chromium cannot use its sandbox on this machine. Allow user namespaces, or "
                    "install your system's chromium-sandbox package. For a site that you trust, "
                    """add -s PLAYWRIGHT_LAUNCH_OPTIONS='{"chromium_sandbox": false}'."""
                ) from None
            cause = str(error).splitlines()[0].removeprefix("BrowserType.launch: ")
            raise RendererDownError(
                f"Chromium did not start ({cause}). Install it, as your system's package or with "
                "`playwright install chromium`, or set LINKCRAWL_CHROMIUM to its path."
            ) from None

    async def _context(self) -> BrowserContext:
        """A browser that has crashed is started again."""
        async with self._launching:
            if self._browser is None or not self._browser.is_connected():
                self._spare_tabs.clear()
                self._browser = browser = await self._provider.launch_browser()
                self._open_context: BrowserContext = await browser.new_context(
                    user_agent=self._crawler.settings["USER_AGENT"],
                    viewport={"width": base.WIDTH, "height": base.HEIGHT},
                    service_workers="block",
                    accept_downloads=False,
                )
                await self._open_context.add_init_script(self._watch)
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
        for name, value in self._resources.cookies(url).items():
            with suppress(PlaywrightError):  # Chromium refuses some, as it would from the site.
                await context.add_cookies([{"name": name, "value": value, "url": origin(url)}])
        return self._spare_tabs.pop() if self._spare_tabs else await Tab.open(context)

    async def _put_away(self, tab: Tab, reusable: bool) -> None:
        """A new tab is a new process, which costs more than most pages do."""
        tab.traffic = None
        if reusable:
            with suppress(PlaywrightError):
                await tab.page.goto("about:blank", timeout=1000 * _CLOSING_SECONDS)
                self._spare_tabs.append(tab)
                return
        with suppress(PlaywrightError, TimeoutError):
            await asyncio.wait_for(tab.page.close(), _CLOSING_SECONDS)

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

    async def _close(self) -> None:
        for part in filter(None, (self._browser, self._provider)):
            with suppress(Exception):  # Ctrl-C reaches Playwright's own process too, and ends it.
                await asyncio.wait_for(part.close(), _CLOSING_SECONDS)
