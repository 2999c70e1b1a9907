"""Scrapy's requests and responses, and the keys of `Request.meta` that linkcrawl adds."""

from __future__ import annotations

from contextlib import suppress
from http import HTTPStatus
from typing import Any, Final

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from linkcrawl.crawling.fetching.heads import header_text
from linkcrawl.pipelines import urls

# The `Visit` that a request of the frontier belongs to.
VISIT: Final = "linkcrawl_visit"
# The plan's `Press` or `Call` that a request stands for. Such a request is never sent itself.
ACTION: Final = "linkcrawl_action"
# What performing it adds to the data of the stored page.
PAGE_DATA: Final = "linkcrawl_page_data"
# True downloads a visit's body whatever its type. Other requests always get theirs whole.
WHOLE_BODY: Final = "linkcrawl_whole_body"
# True for a server of the user's own, such as Splash: it is neither guarded, paced nor counted.
OWN_SERVER: Final = "linkcrawl_own_server"
# From the guard to the handler: the addresses that may be connected to.
ADDRESSES: Final = "linkcrawl_addresses"
# From the handler to the pacer. aiohttp sends a request again if its connection drops.
TIMES_SENT: Final = "linkcrawl_times_sent"
# The flag of a response that is made from an earlier crawl's page.
COPIED: Final = "copied"


def exact_request(url: str, *, meta: dict[str, Any] | None = None, **arguments: Any) -> Request:
    """A request whose URL is sent as it is, and whose reply comes back whatever its status."""
    exact = {"verbatim_url": True, "dont_redirect": True, "handle_httpstatus_all": True}
    return Request(url, dont_filter=True, meta=exact | meta if meta else exact, **arguments)


def goes_to_a_site(request: Request) -> bool:
    return request.url.startswith(("http://", "https://")) and not request.meta.get(OWN_SERVER)


def origin_of(request: Request) -> str:
    """Its scheme, host and port. Another spider's URL need not be normal."""
    parts = urlparse_cached(request)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def text_headers(message: Request | Response) -> dict[str, str]:
    """By lower-case name. Of a repeated header the last counts, but robots tags add up."""
    headers = {name.lower(): values[-1] for name, values in dict.items(message.headers) if values}
    if b"x-robots-tag" in headers:
        headers[b"x-robots-tag"] = b",".join(message.headers.getlist("X-Robots-Tag"))
    return {name.decode("latin-1"): header_text(value) for name, value in headers.items()}


def redirect_target(response: Response) -> str | None:
    location = text_headers(response).get("location")
    if location and HTTPStatus.MULTIPLE_CHOICES <= response.status < HTTPStatus.BAD_REQUEST:
        with suppress(urls.MalformedUrlError):
            return urls.resolve(location, response.url)
    return None
