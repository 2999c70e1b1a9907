"""A PDF or a film gets a row with its type. Its body is not read."""

from __future__ import annotations

from typing import Final

from scrapy import Request
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from linkcrawl.crawling.fetching.messages import VISIT, WHOLE_BODY

STOPPED: Final = "download_stopped"  # Scrapy's flag on a response whose body was left
# Reading an unwanted body up to this size costs less than opening a new connection.
_DRAINED_BYTES = 64 * 1024


def is_unwanted(request: Request, headers: Headers) -> bool:
    media_type = (headers.get(b"Content-Type") or b"").strip().lower()
    if not media_type or b"html" in media_type:
        return False
    return VISIT in request.meta and not request.meta.get(WHOLE_BODY)


def stop_unwanted_body(request: Request, headers: Headers, body_length: object) -> None:
    """For the signal `headers_received`."""
    is_small = isinstance(body_length, int) and body_length <= _DRAINED_BYTES
    if not is_small and is_unwanted(request, headers):
        request.meta["dont_cache"] = True
        raise StopDownload(fail=False)
