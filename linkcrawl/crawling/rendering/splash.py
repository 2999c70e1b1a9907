"""Render in a Splash server, through scrapy-splash."""

from __future__ import annotations

import json
from http import HTTPStatus
from typing import Any

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from linkcrawl.crawling.credentials import origin
from linkcrawl.crawling.fetching.client import text_headers
from linkcrawl.crawling.fetching.handler import SENDER
from linkcrawl.crawling.reasons import FetchError, HaltedError, Reason
from linkcrawl.crawling.rendering import base
from linkcrawl.crawling.rendering.base import Renderer, RendererDownError, Rendering
from linkcrawl.crawling.rendering.splash_adapter import SplashRequest
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import user_url

_PING_SECONDS = 10
# Past our own limit, Splash still has to write the page out and answer.
_SPARE_SECONDS = 10


class SplashRenderer(Renderer):
    """Splash fetches a page's scripts and data itself; render.lua says what it may ask for."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._address = crawler.settings["SPLASH_URL"]
        try:
            self._name = user_url(self._address)  # without any password
        except InputError:
            raise InputError("SPLASH_URL must be a URL, such as http://127.0.0.1:8050.") from None
        self._arguments = {
            "lua_source": base.script("render.lua"),
            "watch": self._watch,
            "step": self._step,
            "step_seconds": base.STEP_SECONDS,
            "width": base.WIDTH,
            "height": base.HEIGHT,
            "user_agent": crawler.settings["USER_AGENT"],
            "request_timeout": crawler.settings.getfloat("DOWNLOAD_TIMEOUT"),
            "render_timeout": self._timeout,
            "timeout": self._timeout + _SPARE_SECONDS,
        }
        self._credentials = self._run.options.credentials().by_origin

    async def _start(self) -> None:
        try:
            ping = Request(f"{self._address.rstrip('/')}/_ping")
            response = await self._send(ping, _PING_SECONDS)
        except FetchError as error:
            raise self._down(error) from None
        if response.status != HTTPStatus.OK:
            raise self._down(FetchError(f"HTTP {response.status}"))

    async def _render(self, url: str, markup: str) -> Rendering:
        request = self._request(url, markup, await self._run.guard.starts_inside())
        try:
            response = await self._crawler.engine.download_async(request)
        except FetchError as error:
            if error.reason == Reason.NOT_RENDERED:
                raise
            self._run.halt.stop(self._down(error))
            raise HaltedError from None
        result = self._result(response)
        self._run.count_requests(int(result["requests"]))
        if result["not_get"]:
            self._run.remark(base.NOT_GET_NOTE)
        return Rendering(result.get("page", ""), result["state"] == "built", result.get("moved_to"))

    def _request(self, url: str, markup: str, inside: bool) -> Request:
        site = origin(url)
        arguments = {
            **self._arguments,
            "url": url,
            "html": markup,
            "origin": site,
            "inside": inside,
            "credentials": self._credentials,
            "cookies": self._cookies(url),
        }
        request: Request = SplashRequest(
            url,
            endpoint="execute",
            args=arguments,
            dont_process_response=True,
            dont_send_headers=True,
            meta={"dont_obey_robotstxt": True},
        )
        # Not the bound method, since scrapy-splash copies `meta` deeply.
        request.meta[SENDER] = lambda rewritten: self._execute(rewritten)
        return request

    def _cookies(self, url: str) -> list[dict[str, Any]]:
        """The user's and the site's. Splash's own jar overrules any Cookie header."""
        address = URL(url, encoded=True)
        users = self._credentials.get(origin(url), {}).get("Cookie", "").split(";")
        values = {name: value for name, _, value in (pair.strip().partition("=") for pair in users)}
        for name, cookie in self._run.client.cookies.filter_cookies(address).items():
            values[name] = cookie.coded_value
        place = {"domain": address.raw_host, "path": "/", "secure": address.scheme == "https"}
        return [{"name": name, "value": value, **place} for name, value in values.items() if name]

    async def _execute(self, request: Request) -> Response:
        response = await self._send(request, self._timeout + 2 * _SPARE_SECONDS)
        if response.status == HTTPStatus.GATEWAY_TIMEOUT:
            raise FetchError(Reason.NOT_RENDERED, f"not built in {self._timeout:g} s")
        return response

    async def _send(self, request: Request, seconds: float) -> Response:
        """Splash is the user's own server, so it is neither guarded, paced nor counted."""
        try:
            async with aiohttp.request(
                request.method,
                request.url,
                data=request.body,
                headers=text_headers(request),
                timeout=aiohttp.ClientTimeout(total=seconds),
                allow_redirects=False,
            ) as response:
                return Response(self._name, response.status, body=await response.read())
        except TimeoutError:
            raise FetchError(Reason.TIMEOUT) from None
        except (aiohttp.ClientError, OSError):
            raise FetchError(Reason.NO_CONNECTION) from None

    def _result(self, response: Response) -> dict[str, Any]:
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
        message = f"Splash at {self._name} refused to render: {detail}."
        self._run.halt.stop(RendererDownError(f"{message} {advice}" if too_long else message))
        raise HaltedError

    def _down(self, error: FetchError) -> RendererDownError:
        return RendererDownError(
            f"Splash does not answer at {self._name} ({error.reason}). "
            "Start it, or set SPLASH_URL to where it runs; then run the same command."
        )
