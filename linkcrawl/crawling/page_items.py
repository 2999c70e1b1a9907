"""`linkcrawl.page_item`: from any spider's response to an item for the store."""

from __future__ import annotations

import logging
import threading
import time
from http import HTTPStatus

from scrapy.http import Response

from linkcrawl.crawling.fetching.messages import text_headers
from linkcrawl.extract import Extractor, PageRefusedError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.storing import PageItem, Visit
from linkcrawl.pipelines.urls import MalformedUrlError, normalise

logger = logging.getLogger(__name__)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.extractor = Extractor()  # kept, since it remembers the menus that pages repeat


_local = _PerThread()


def page_item(response: Response) -> PageItem | None:
    """Read a response, with the redirects that led to it, into an item for the store.

    A page that is past a limit, or has no HTTP URL, is logged and gives None, which Scrapy ignores.
    """
    headers = text_headers(response)
    try:
        url = normalise(response.url)
        page = _local.extractor.page(url, response.status, headers, response.body, time.time())
        pages = [*_redirects(response, page), page]
    except (PageRefusedError, MalformedUrlError) as error:
        why = error.reason if isinstance(error, PageRefusedError) else "not an HTTP URL"
        logger.warning("No page from %s: %s", response.url, why)
        return None
    return PageItem.of(Visit(pages[0].url, None, pages, in_frontier=False))


def _redirects(response: Response, last: Page) -> list[Page]:
    meta = response.request.meta if response.request else {}
    sources = [normalise(url) for url in meta.get("redirect_urls", ())]
    statuses = (
        r if isinstance(r, int) else HTTPStatus.OK for r in meta.get("redirect_reasons", ())
    )
    return [
        Page(source, int(status), redirect=target, fetched_at=last.fetched_at)
        for source, status, target in zip(sources, statuses, [*sources[1:], last.url], strict=False)
        if source not in (target, last.url)
    ]
