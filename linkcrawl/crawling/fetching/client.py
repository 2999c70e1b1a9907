"""The one place where a crawl sends a request to a site. It only ever sends GET."""

from __future__ import annotations

import os
import ssl
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache, lru_cache
from http import HTTPStatus
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from scrapy.http import Headers, Request, Response
from scrapy.settings import BaseSettings
from yarl import URL

from linkcrawl.crawling.credentials import Credentials
from linkcrawl.crawling.fetching.guard import AddressGuard
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError
from linkcrawl.pipelines import urls

# RFC 9309 asks a crawler to read at least this much of a robots.txt.
ROBOTS_BYTES = 500 * 1024
# Reading an unwanted body up to this size costs less than opening a new connection.
_DRAINED_BYTES = 64 * 1024
# Security policies make header lines far longer than aiohttp's default of 8 kB.
_HEADER_BYTES = 64 * 1024
_HEADER_COUNT = 512
_DNS_CACHE_SECONDS = 300


class Body(Enum):
    """How much of a response to read."""

    HTML = auto()  # all of a page, but nothing of a PDF or a film
    WHOLE = auto()
    ROBOTS = auto()


class HttpClient:
    """Keeps cookies as a browser does, and enforces the limits on size, time and address."""

    def __init__(
        self,
        settings: BaseSettings,
        guard: AddressGuard,
        credentials: Credentials,
        count_request: Callable[[], None],
    ) -> None:
        self._guard = guard
        self._credentials = credentials
        self._max_size = settings.getint("DOWNLOAD_MAXSIZE")
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._proxies = getproxies() if settings.getbool("HTTPPROXY_ENABLED") else {}
        self._bypasses_proxy = lru_cache(maxsize=1024)(proxy_bypass)
        self.cookies: aiohttp.abc.AbstractCookieJar = (
            aiohttp.CookieJar(unsafe=True, quote_cookie=False)  # "unsafe": at IP addresses too
            if settings.getbool("COOKIES_ENABLED")
            else aiohttp.DummyCookieJar()
        )
        self._direct = self._session(settings, guard, count_request)
        # A proxy is the user's own choice, so its address needs no guard.
        self._proxied = self._session(settings, None, count_request)

    async def get(self, url: str, headers: Mapping[str, str], body: Body) -> Response:
        """One request, with no redirect followed. Raises `FetchError`."""
        try:
            target = URL(url, encoded=True)
            proxy = self._proxy_for(target)
            await self._guard.check(target.raw_host or "", proxied=proxy is not None)
            async with (self._proxied if proxy else self._direct).get(
                target,
                headers=self._with_credentials(url, headers),
                proxy=proxy,
                ssl=_trusted_roots() if self._verify and target.scheme == "https" else False,
                allow_redirects=False,
            ) as response:
                content = await self._read(response, body)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise self._explained(error) from None
        return Response(url, response.status, _headers(response), content)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    def _session(
        self, settings: BaseSettings, guard: AddressGuard | None, count: Callable[[], None]
    ) -> aiohttp.ClientSession:
        class CountedRequest(aiohttp.ClientRequest):
            async def send(self, conn: Any) -> aiohttp.ClientResponse:
                if self.method == "GET":  # and not a proxy's CONNECT
                    count()
                return await super().send(conn)

        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                resolver=guard, limit=0, ttl_dns_cache=_DNS_CACHE_SECONDS
            ),
            headers={
                "User-Agent": settings["USER_AGENT"],
                **settings.getdict("DEFAULT_REQUEST_HEADERS"),
            },
            cookie_jar=self.cookies,
            request_class=CountedRequest,
            timeout=aiohttp.ClientTimeout(total=self._timeout),
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
            max_headers=_HEADER_COUNT,
        )

    def _with_credentials(self, url: str, headers: Mapping[str, str]) -> dict[str, str]:
        own = {name.title(): value for name, value in headers.items()}
        return {**own, **self._credentials.headers_for(url)}

    def _proxy_for(self, target: URL) -> str | None:
        proxy = self._proxies.get(target.scheme)
        if proxy is None or self._bypasses_proxy(target.raw_authority):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    async def _read(self, response: aiohttp.ClientResponse, body: Body) -> bytes:
        length = response.content_length
        media_type = response.headers.get("Content-Type", "").strip().lower() or "html"
        unwanted = body is Body.HTML and "html" not in media_type
        if unwanted and (length is None or length > _DRAINED_BYTES):
            return b""
        limit = ROBOTS_BYTES if body is Body.ROBOTS else self._max_size
        chunks, size = [], 0
        if body is Body.ROBOTS or not 0 < limit < (length or 0):
            async for chunk in response.content.iter_any():
                chunks.append(chunk)
                size += len(chunk)
                if 0 < limit < size:
                    break
            else:
                return b"".join(chunks)
        if body is Body.ROBOTS:
            return b"".join(chunks).rpartition(b"\n")[0]
        raise RefusedError(Reason.TOO_LARGE, f"over {limit:,} bytes")

    def _explained(self, error: Exception) -> FetchError:
        """Never quotes aiohttp's own text where that could show the request's headers."""
        if isinstance(error, TimeoutError):
            return FetchError(Reason.TIMEOUT, f"no whole answer in {self._timeout:g} s")
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            why = getattr(error.certificate_error, "verify_message", "not valid")
            return FetchError(Reason.TLS, f"{why}; for a site of your own, use --insecure")
        if isinstance(error, aiohttp.ClientSSLError):
            return FetchError(Reason.TLS, "the host does not speak TLS on that port")
        if isinstance(error, aiohttp.ClientConnectorDNSError):
            return FetchError(Reason.UNKNOWN_HOST, f"DNS has no address for {error.host}")
        if isinstance(error, aiohttp.ClientConnectorError):
            why = os.strerror(error.errno) if error.errno else "unreachable"
            return FetchError(Reason.NO_CONNECTION, f"{error.host}:{error.port}, {why.lower()}")
        return FetchError(Reason.BROKEN_RESPONSE, type(error).__name__)


def text_headers(message: Request | Response) -> dict[str, str]:
    """By lower-case name. Of a repeated header the last counts, but robots tags add up."""
    headers = {name.lower(): values[-1] for name, values in dict.items(message.headers) if values}
    if b"x-robots-tag" in headers:
        headers[b"x-robots-tag"] = b",".join(message.headers.getlist("X-Robots-Tag"))
    return {name.decode("latin-1"): _text(value) for name, value in headers.items()}


def redirect_target(response: Response) -> str | None:
    location = text_headers(response).get("location")
    if location and HTTPStatus.MULTIPLE_CHOICES <= response.status < HTTPStatus.BAD_REQUEST:
        with suppress(urls.MalformedUrlError):
            return urls.resolve(location, response.url)
    return None


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:  # A browser sends such bytes of a Location back as they came.
        return "".join(chr(byte) if byte < 128 else f"%{byte:02X}" for byte in value)


def _headers(response: aiohttp.ClientResponse) -> Headers:
    headers = Headers(response.raw_headers)
    for name in b"Content-Encoding", b"Content-Length", b"Transfer-Encoding":
        dict.pop(headers, name, None)  # They describe the body as it was sent.
    return headers


@cache
def _trusted_roots() -> ssl.SSLContext:
    """The system's roots, or those of SSL_CERT_FILE, and Mozilla's where a system has none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    context.set_alpn_protocols(["http/1.1"])
    return context
