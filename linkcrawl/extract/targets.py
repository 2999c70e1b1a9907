"""Resolve one page's hrefs, and note how much of the page's own URL each answer depends on."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from linkcrawl.extract.actions import url_acts
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.items import Flag

# A block of links can be reused on another page with the same origin, folder or whole URL.
ORIGIN: Final = 0
FOLDER: Final = 1
PAGE: Final = 2
NEVER: Final = 3

Target = tuple[str, int]  # the URL, and its flags
_MALFORMED: Final[Target] = ("", 0)  # Known by its empty URL: compiled code copies tuples.


class Targets:
    def __init__(self, url: str, base: str, encoding: str, routes: bool) -> None:
        self.url = url
        self.base = base
        self.encoding = encoding
        self.routes = routes
        scheme, authority, path, _, _ = urls.split(base)
        origin = f"{scheme}://{authority}"
        self.bases = (f"{origin}/", origin + path[: path.rfind("/") + 1], f"{base} {url}")
        self.dependence = ORIGIN
        self.malformed = 0

    def resolve(self, href: str) -> Target | None:
        """None for what is no link to another page: mailto, a same-page fragment, malformed."""
        first = href[:1]
        if first == "/" or href.startswith(("http://", "https://")):
            base = self.bases[ORIGIN]
        elif first.isalnum() and ":" not in href:
            base = self.bases[FOLDER]
            self.depend_on(FOLDER)
        else:
            href = href.strip()
            if href.startswith("#") and not urls.is_route(href[1:]):
                return None
            base = self.base
            if not href.startswith(("mailto:", "tel:", "javascript:")):
                self.depend_on(FOLDER if href.startswith(("../", "./")) else PAGE)
        target = _resolve(href, base, self.encoding, self.routes)
        if target is not None and not target[0]:
            self.malformed += 1
            return None
        return target

    def depend_on(self, level: int) -> None:
        if level > self.dependence:
            self.dependence = level


@lru_cache(maxsize=20_000)
def _resolve(href: str, base: str, encoding: str, routes: bool) -> Target | None:
    try:
        url = urls.resolve(href, base, encoding=encoding, routes=routes)
    except urls.MalformedUrlError:
        return _MALFORMED
    if url is None:
        return None
    flags = Flag.ACTS if url_acts(url) else 0
    if "#" in href and (fragment := href.partition("#")[2].strip()):
        flags |= Flag.ROUTE if urls.is_route(fragment) else Flag.FRAGMENT
    return url, flags
