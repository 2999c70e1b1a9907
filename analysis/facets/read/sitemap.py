"""Read the URLs of a sitemap or a sitemap index, and the sitemaps that robots.txt names."""

from __future__ import annotations

import html
import re
import zlib
from contextlib import suppress
from typing import Final

from linkcrawl.pipelines import urls
from linkcrawl.pipelines.items import Page

MAX_BYTES: Final = 50 * 2**20  # the protocol's own limit, after decompression
_LOCATION: Final = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?\s*([^<\]\s]+)")
_MODIFIED: Final = re.compile(r"<lastmod>\s*(?:<!\[CDATA\[)?\s*([^<\]]*)")
_DIRECTIVE: Final = re.compile(r"^\s*sitemap\s*:\s*(\S+)", re.IGNORECASE | re.MULTILINE)


def listed_in(page: Page) -> tuple[dict[str, str], bool]:
    """The URLs, each with its `lastmod` or "", and whether they are those of further sitemaps."""
    body = page.body
    if "gzip" in page.content_type or page.url.endswith(".gz"):
        with suppress(zlib.error):  # The HTTP client has unpacked one that was sent as encoded.
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
    text = body.decode(errors="replace")
    pattern = _DIRECTIVE if page.url.endswith("/robots.txt") else _LOCATION
    found = {}
    for entry in text.split("</url>"):
        date = _MODIFIED.search(entry)
        for location in pattern.findall(entry):
            with suppress(urls.MalformedUrlError):
                if url := urls.resolve(html.unescape(location), page.url):
                    found[url] = date[1].strip() if date else ""
    return found, "<sitemapindex" in text
