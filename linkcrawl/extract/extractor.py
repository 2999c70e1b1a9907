"""Turn one response into a page. Live crawls, rendered pages and archives all come through here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from linkcrawl.extract.anchors import MAX_TEXT, squeeze
from linkcrawl.extract.blocks import block_of
from linkcrawl.extract.decoding import to_utf8
from linkcrawl.extract.forms import Forms
from linkcrawl.extract.layout import template_signature
from linkcrawl.extract.limits import check_nesting
from linkcrawl.extract.refresh import refresh_href
from linkcrawl.extract.repeats import Repeats
from linkcrawl.extract.structured import structured_data
from linkcrawl.extract.targets import Targets
from linkcrawl.extract.walker import Walker
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Flag, Link, Page, Place

MAX_PAGE_TEXT: Final = 200_000
MAX_CONTACTS: Final = 20
_REDIRECTS: Final = frozenset((301, 302, 303, 307, 308))
_HTML_TYPES: Final = frozenset(("text/html", "application/xhtml+xml"))
_DATA_TYPES: Final = ("/json", "+json", "/xml", "/gzip", "/x-gzip")  # listings, feeds and sitemaps
_DATA_FILES: Final = ("/robots.txt", ".xml.gz")
_VALIDATORS: Final = ("etag", "last-modified")
_LOOKS_LIKE_HTML: Final = re.compile(
    rb"<(?:!doctype html|html|head|body|title|a\s|p>|h1|div)", re.I
)
_NOFOLLOW: Final = re.compile(r"\b(?:nofollow|none)\b", re.IGNORECASE)


class Extractor:
    """Keep one for a whole crawl: it remembers the blocks of links that its pages repeat.

    `item_css` is a selector that marks item pages. `routes` keeps `#!` routes in link targets.
    """

    def __init__(self, item_css: str | None = None, routes: bool = False) -> None:
        if item_css is not None:
            try:
                LexborHTMLParser("<p>").css_first(item_css)
            except SelectolaxError:
                raise InputError(f"{item_css!r} is not a valid CSS selector.") from None
        self._item_css = item_css
        self._routes = routes
        self._repeats = Repeats()

    def page(
        self, url: str, status: int, headers: Mapping[str, str], body: bytes, fetched_at: float
    ) -> Page:
        """`url` is normal, and header names are lower case. May raise `PageRefusedError`."""
        content_type = headers.get("content-type", "")
        media_type = content_type.partition(";")[0].strip().lower()[:100]
        page = Page(url, status, media_type, fetched_at=fetched_at)
        if status in _REDIRECTS:
            page.redirect = self._resolve(headers.get("location"), url)
        elif media_type in _HTML_TYPES or (
            not media_type and _LOOKS_LIKE_HTML.search(body, 0, 1024)
        ):
            html, encoding = to_utf8(body, content_type)
            check_nesting(html)
            page.body, page.encoding = html, encoding
            self._read(page, html, encoding, headers.get("x-robots-tag", ""))
        elif is_data(url, media_type):
            page.body = body
        if "refresh" in headers and status not in _REDIRECTS:
            target = self._resolve(refresh_href(headers["refresh"]), url)
            page.redirect = page.redirect if target in (None, url) else target
        page.validators = {name: headers[name] for name in _VALIDATORS if name in headers}
        return page

    def _read(self, page: Page, html: bytes, encoding: str, robots: str) -> None:
        tree = LexborHTMLParser(html)
        meta: dict[str, str] = {}
        related: dict[str, str] = {}
        base = refresh = None
        for node in tree.css("base[href], meta[content], link[rel][href], title"):
            tag, attributes = node.tag, node.attributes
            if tag == "link":
                for rel in (attributes["rel"] or "").lower().split():
                    related.setdefault(rel, attributes["href"] or "")
            elif tag == "meta":
                name = (attributes.get("property") or attributes.get("name") or "").lower()
                content = attributes["content"] or ""
                if name == "robots":
                    robots += f" {content}"
                elif name:
                    meta.setdefault(name[:60], squeeze(content)[:MAX_TEXT])
                elif _refreshes(node):
                    refresh = refresh or refresh_href(content)
            elif tag == "base":
                base = base or self._resolve(attributes["href"], page.url) or page.url
            elif node.parent is not None and node.parent.tag != "svg":
                page.title = page.title or squeeze(node.text())[:MAX_TEXT]
        base = base or page.url
        page.canonical = self._resolve(related.get("canonical"), base)
        if refresh and (target := self._resolve(refresh, base)) != page.url:
            page.redirect = target
        page.marked = bool(self._item_css and tree.css_first(self._item_css) is not None)
        page.data = structured_data(tree, html, meta)

        flags = Flag.NOFOLLOW if _NOFOLLOW.search(robots) else 0
        targets = Targets(page.url, base, encoding, self._routes)
        walker = Walker(targets, Forms(tree, targets), self._repeats, flags)
        root = tree.body or tree.css_first("frameset")
        blocks, paths = walker.read(root) if root is not None else ((), [])
        turns = [
            Link(turn[0], place=Place("link", rel=rel, flags=flags | turn[1] | Flag.HEAD))
            for rel in ("prev", "next")
            if related.get(rel) and (turn := targets.resolve(related[rel]))
        ]
        page.blocks = (block_of(turns), *blocks) if turns else blocks
        page.malformed_links = targets.malformed
        page.template = template_signature(paths)
        page.text = walker.text.lines()[:MAX_PAGE_TEXT]
        first = next((text for tag, text in walker.headings if tag == "h1"), None)
        page.heading = first or (walker.headings[0][1] if walker.headings else "")
        if walker.contacts:
            page.data["contacts"] = list(dict.fromkeys(walker.contacts))[:MAX_CONTACTS]

    def _resolve(self, href: str | None, base: str) -> str | None:
        with suppress(urls.MalformedUrlError):
            return urls.resolve(href, base, routes=self._routes) if href else None
        return None


def is_data(url: str, content_type: str) -> bool:
    """Whether a body that is not HTML is worth keeping: a listing's JSON, a feed or a sitemap."""
    return content_type.partition(";")[0].strip().endswith(_DATA_TYPES) or url.endswith(_DATA_FILES)


def _refreshes(meta: LexborNode) -> bool:
    # One inside <noscript> only sends a visitor without scripts to an apology.
    hidden = meta.parent is not None and meta.parent.tag == "noscript"
    return not hidden and (meta.attributes.get("http-equiv") or "").lower() == "refresh"
