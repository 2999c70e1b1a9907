"""Send what a pressed page asks for, and send the like of it later with no browser."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Mapping
from http import HTTPStatus
from typing import Final, NamedTuple

from scrapy.http import Response

from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.crawling.fetching.messages import text_headers
from linkcrawl.crawling.reasons import Reason, RefusedError
from linkcrawl.crawling.rendering.harmless import is_harmless
from linkcrawl.crawling.rendering.resources import Resources
from linkcrawl.crawling.rendering.secrets import Secrets
from linkcrawl.extract.decoding import to_utf8

_MAX_KEPT_BYTES: Final = 32 * 2**20
_OVERHEAD_BYTES: Final = 4_096  # of a reply in memory, beside its body
_TEXT: Final = re.compile(r"^$|text|json|xml|script")


class Sender(NamedTuple):
    """How a page sends its requests to one endpoint. It is never stored."""

    headers: Mapping[str, str]
    jar: str


class Wire:
    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self.secrets = Secrets()
        self.senders: dict[str, Sender] = {}  # by endpoint, as it is stored
        self._replies: OrderedDict[Request, Response] = OrderedDict()
        self._kept_bytes = 0

    async def send(self, request: Request, sender: Sender) -> Response:
        """Raises `FetchError`."""
        if not is_harmless(request):
            raise RefusedError(Reason.ACTS)
        body = request.body.encode(errors="surrogateescape")
        return await self.resources.send(
            self.resources.request(request.url, *sender, method=request.method, body=body)
        )

    async def send_once(self, request: Request, sender: Sender, *, at_load: bool) -> Response:
        """Each press loads its page anew, and need not ask again for the same data or files.

        A reply that begins a session is never shared, nor is what a search has found.
        """
        if (kept := self._replies.get(request)) is not None and (at_load or _is_a_file(kept)):
            self._replies.move_to_end(request)
            return kept
        response = await self.send(request, sender)
        is_shared = response.status == HTTPStatus.OK and b"Set-Cookie" not in response.headers
        if is_shared and (at_load or _is_a_file(response)) and request not in self._replies:
            self._replies[request] = response
            self._kept_bytes += len(response.body) + _OVERHEAD_BYTES
            while self._kept_bytes > _MAX_KEPT_BYTES:
                self._kept_bytes -= len(self._replies.popitem(last=False)[1].body) + _OVERHEAD_BYTES
        return response

    def withheld(self, request: Request) -> Request:
        withheld = self.secrets.withheld
        return request._replace(url=withheld(request.url), body=withheld(request.body))

    def restored(self, request: Request) -> Request | None:
        url, body = map(self.secrets.restored, (request.url, request.body))
        return None if url is None or body is None else request._replace(url=url, body=body)


def text_of(response: Response) -> str:
    content_type = text_headers(response).get("content-type", "")
    is_text = _TEXT.search(content_type) is not None
    return to_utf8(response.body, content_type)[0].decode(errors="replace") if is_text else ""


def _is_a_file(response: Response) -> bool:
    """Such as a part of the index of a search that runs in the page."""
    return not _TEXT.search(text_headers(response).get("content-type", ""))
