"""Render in a Splash server, which is given all that a page loads and fetches nothing itself.

Splash cannot call back during a rendering. So it reports what the page asked for in vain, the
crawl fetches that, and the page is rendered again. Splash logs its arguments, and is never told a
header or cookie of the user's.
"""

from __future__ import annotations

import asyncio
import json
import re
from base64 import b64encode
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import JsonRequest, Response
from w3lib.http import basic_auth_header

from linkcrawl.crawling.configuration import SPLASH_SLOT
from linkcrawl.crawling.credentials import basic_login, origin
from linkcrawl.crawling.fetching.errors import explained
from linkcrawl.crawling.fetching.messages import OWN_SERVER, redirect_target, text_headers
from linkcrawl.crawling.reasons import FetchError, Reason, ShutdownError
from linkcrawl.crawling.rendering import base
from linkcrawl.crawling.rendering.base import Renderer, RendererDownError, Rendering, Source
from linkcrawl.crawling.rendering.resources import REQUESTS_PER_PAGE
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import InputError

_PING_SECONDS = 10
# Past our own limit, Splash still has to write the page out and answer.
_SPARE_SECONDS = 10
# What scripts read of a reply's headers: its type, and how it is paged. Others could hold a token.
_SHOWN_HEADER = re.compile(r"content-(?:type|range)$|link$|.*(?:total|page|count)(?!ry)")

Loaded = dict[str, Any]  # a resource, as render.lua and replay.js take it


class SplashRenderer(Renderer):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        try:
            self._address = urls.user_url(settings["SPLASH_URL"])  # without any password
        except InputError:
            raise InputError("SPLASH_URL must be a URL, such as http://127.0.0.1:8050.") from None
        self._login: dict[str, Any] = basic_login(settings["SPLASH_URL"])
        if user := settings["SPLASH_USER"]:
            self._login = {"Authorization": basic_auth_header(user, settings["SPLASH_PASS"] or "")}
        self._connections = asyncio.Semaphore(settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self._last_static: list[Loaded] = []  # A site's pages mostly load the same scripts.
        self._arguments = {
            "lua_source": base.script("render.lua"),
            "watch": self._watch,
            "replay": base.script("replay.js"),
            "step": self._step,
            "step_seconds": base.STEP_SECONDS,
            "width": base.WIDTH,
            "height": base.HEIGHT,
            "user_agent": settings["USER_AGENT"],
            "timeout": self._timeout + _SPARE_SECONDS,
        }

    async def _start(self) -> None:
        response = await self._send(Request(urljoin(self._address, "_ping")), _PING_SECONDS)
        if response.status != HTTPStatus.OK:
            raise self._down(f"HTTP {response.status}")

    async def _render(self, source: Source) -> Rendering:
        try:
            return await self._render_until_nothing_is_missing(source)
        except RendererDownError as error:
            self._run.shutdown.request(error)
            raise ShutdownError from None

    async def _render_until_nothing_is_missing(self, source: Source) -> Rendering:
        """Time spent waiting for the site, or for our turn at it, is not held against the page."""
        loaded, left = list(self._last_static), self._timeout
        while True:
            may_load = left > 0 and len(loaded) < REQUESTS_PER_PAGE
            result, seconds = await self._execute(source, loaded, may_load)
            left -= seconds
            if not (may_load and result["missing"]):
                break
            loaded += await asyncio.gather(*map(self._load, result["missing"].values()))
        used = set(result["used"])
        static = (each for each in loaded if each["static"] and each["url"] in used)
        self._last_static = [each | {"earlier": True} for each in static]
        if result["not_get"]:
            self._run.remark(base.NOT_GET_NOTE)
        complete = result["state"] == "built" and not result["missing"]
        return Rendering(result.get("page", ""), complete, result.get("moved_to"))

    async def _load(self, wanted: dict[str, Any]) -> Loaded:
        url, static = wanted["url"], wanted["static"]
        headers = {name.lower(): value for name, value in dict(wanted["headers"]).items()}
        response = await self._follow(url, headers, static)
        if response is None or (static and response.status >= HTTPStatus.BAD_REQUEST):
            return {"url": url, "static": static}
        shown = {n: v for n, v in text_headers(response).items() if _SHOWN_HEADER.match(n)}
        content_type = shown.get("content-type", "").replace(" ", "")
        data = f"data:{content_type or 'text/plain'};base64,{b64encode(response.body).decode()}"
        reply = {"status": response.status, "headers": shown}
        return {"url": url, "static": static, "data": data, "reply": reply}

    async def _follow(self, url: str, headers: dict[str, str], static: bool) -> Response | None:
        for _ in range(self._crawler.settings.getint("REDIRECT_MAX_TIMES") + 1):
            response = await self._resources.get(url, headers, static)
            if response is None or (target := redirect_target(response)) is None:
                return response
            if origin(target) != origin(url):
                headers = {}  # They may hold a token for the first origin.
            url = target
        return None

    async def _execute(
        self, source: Source, loaded: list[Loaded], may_load: bool
    ) -> tuple[dict[str, Any], float]:
        arguments = self._arguments | {
            "url": source.url,
            "html": source.html,
            "encoding": source.encoding,
            "cookies": self._cookies(source.url),
            "loaded": loaded,
            "replies": {each["url"]: each["reply"] for each in loaded if "reply" in each},
            "may_load": may_load,
            "render_timeout": self._timeout,
        }
        request = JsonRequest(urljoin(self._address, "execute"), data=arguments)
        response = await self._send(request, self._timeout + 2 * _SPARE_SECONDS)
        return self._result(response), response.meta.get("download_latency", 0.0)

    def _cookies(self, url: str) -> list[dict[str, str]]:
        """For scripts to read. After a login, the site's cookies are as secret as the user's."""
        if self._resources.credentials.by_origin:
            return []
        place = {"domain": urls.host(url), "path": "/"}
        return [{"name": n, "value": v, **place} for n, v in self._resources.cookies(url).items()]

    async def _send(self, request: Request, seconds: float) -> Response:
        request.headers.update(self._login)
        request.meta.update(
            {OWN_SERVER: True, "proxy": None, "download_slot": SPLASH_SLOT},
            download_timeout=seconds,
            download_maxsize=0,
            **dict.fromkeys(("dont_retry", "dont_cache", "dont_redirect", "allow_offsite"), True),
            dont_merge_cookies=True,
            autothrottle_dont_adjust_delay=True,
        )
        try:
            async with self._connections:  # Waiting for one must not count against the time.
                return await self._crawler.engine.download_async(request)
        except ShutdownError:
            raise
        except Exception as error:
            raise self._down(explained(error).reason) from None

    def _result(self, response: Response) -> dict[str, Any]:
        if response.status == HTTPStatus.GATEWAY_TIMEOUT:
            raise FetchError(Reason.NOT_RENDERED, f"not built in {self._timeout:g} s")
        try:
            result: dict[str, Any] = json.loads(response.body)
        except ValueError:
            result = {"type": f"HTTP {response.status}"}
        if response.status == HTTPStatus.OK and "state" in result:
            return result
        info = result.get("info") or {}
        detail = str(info.get("description") or info.get("message") or result.get("type"))
        if result.get("type") == "ScriptError":
            raise FetchError(Reason.NOT_RENDERED, detail)
        too_long = info.get("argument") == "timeout"
        advice = f"Start it with --max-timeout {self._timeout + _SPARE_SECONDS:g} or more."
        message = f"Splash at {self._address} refused to render: {detail}."
        raise RendererDownError(f"{message} {advice}" if too_long else message)

    def _down(self, reason: str) -> RendererDownError:
        return RendererDownError(
            f"Splash does not answer at {self._address} ({reason}). "
            "Start it, or set SPLASH_URL to where it runs; then run the same command."
        )
