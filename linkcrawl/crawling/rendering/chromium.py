"""Start Chromium, as scrapy-playwright's settings say, with no way of its own to the network."""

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

from linkcrawl.crawling.rendering import base
from linkcrawl.crawling.rendering.base import RendererDownError

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The browser itself can reach nothing. All that a page loads goes through Scrapy's downloader.
_OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
CLOSING_SECONDS = 5
_NO_SANDBOX = re.compile("sandboxing failed|No usable sandbox|SUID sandbox|Failed to move to new")


class Chromium:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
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
        options.update(
            args=[*_OFFLINE, "--disable-gpu", *options.get("args", ())], handle_sigint=False
        )
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def start(self) -> None:
        """Raise `RendererDownError` unless it runs."""
        try:
            await self._provider.start()
            await self._running()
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

    async def new_context(self, *scripts: str) -> BrowserContext:
        """Tabs that share cookies and storage. The `scripts` run before each page's own."""
        context = await (await self._running()).new_context(
            user_agent=self._crawler.settings["USER_AGENT"],
            viewport={"width": base.WIDTH, "height": base.HEIGHT},
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
        )
        await context.add_init_script("\n".join(scripts))
        return context

    async def _running(self) -> Browser:
        """A browser that has crashed is started again."""
        async with self._launching:
            if self._browser is None or not self._browser.is_connected():
                self._browser = await self._provider.launch_browser()
        return self._browser

    async def _close(self) -> None:
        for part in filter(None, (self._browser, self._provider)):
            with suppress(Exception):  # Ctrl-C reaches Playwright's own process too, and ends it.
                await asyncio.wait_for(part.close(), CLOSING_SECONDS)


def is_alive(context: BrowserContext) -> bool:
    return context.browser is not None and context.browser.is_connected()
