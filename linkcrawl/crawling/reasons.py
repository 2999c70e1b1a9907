"""Why a URL was not fetched, in the words that the store keeps and `stats` counts."""

from __future__ import annotations

from enum import StrEnum

from scrapy.exceptions import IgnoreRequest


class Reason(StrEnum):
    # Skipped: asking again would change nothing.
    OFFSITE = "off-site"
    EXCLUDED = "matches --exclude"
    NOT_INCLUDED = "matches no --include"
    ACTS = "link acts"
    NOFOLLOW = "nofollow"
    ITEM_PAGE = "item page"
    ROBOTS = "robots.txt"
    PRIVATE_ADDRESS = "private address"
    URL_TOO_LONG = "URL too long"
    REPEATING_URL = "repeating URL"
    ENDLESS = "endless sequence"
    TOO_LARGE = "too large"
    RETRY_AFTER = "asked to stay away"
    DROPPED = "dropped"

    # Failed: tried again when the crawl resumes. An error status is "HTTP 503" and so on.
    UNKNOWN_HOST = "unknown host"
    NO_CONNECTION = "no connection"
    NO_HANDLER = "no download handler"
    TLS = "TLS error"
    TIMEOUT = "timed out"
    BROKEN_RESPONSE = "broken response"
    ROBOTS_UNREACHABLE = "robots.txt unreachable"
    REDIRECT_LOOP = "redirect loop"
    TOO_MANY_REDIRECTS = "too many redirects"
    NOT_RENDERED = "not rendered"
    UNREADABLE = "unreadable page"
    BLOCKED = "blocked by the site"


class FetchError(IgnoreRequest):
    """A request gave no page. Scrapy hands these to the spider without logging a traceback."""

    def __init__(self, reason: str, detail: str = "", status: int | None = None) -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = str(reason)
        self.detail = detail
        self.status = status


class RefusedError(FetchError):
    """A rule or a limit forbids the URL, so it is skipped and never tried again."""


class LongRestError(FetchError):
    """The reply asks for a longer rest than LINKCRAWL_MAX_RETRY_AFTER."""


class ShutdownError(IgnoreRequest):
    """The crawl is stopping. The URL stays queued in the store."""
