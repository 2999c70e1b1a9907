"""An HTTP proxy for sites on loopback."""

from __future__ import annotations

from urllib.parse import urlsplit

from linkcrawl.demo.server import Request, Response, Site


class Proxy:
    """Answers for a site itself, so it connects to nothing. Serve it like any site."""

    def __init__(self, site: Site) -> None:
        self.paths: list[str] = []
        self._site = site

    def __call__(self, request: Request) -> Response:
        path = urlsplit(request.path).path  # A proxy is sent the whole URL.
        self.paths.append(path)
        return self._site(Request(path, request.query, request.base, request.headers))
