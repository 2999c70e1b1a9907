"""The requests of a page whose controls are pressed: passed on if harmless, and noted."""

from __future__ import annotations

from base64 import b64decode
from http import HTTPStatus
from typing import Final

from scrapy.http import Response

from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.scripted.screens import Exchange
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError, ShutdownError
from linkcrawl.crawling.rendering.traffic import Paused, Traffic, headers_of
from linkcrawl.crawling.rendering.wire import Sender, Wire, text_of

_OF_A_GUEST: Final = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)  # no account, or no basket
_LEAST_REPLY: Final = 40  # characters. A shorter one holds no result.


class PressedTraffic(Traffic):
    """It has cookies of its own, so that a site which remembers a choice shows it to no other."""

    def __init__(self, wire: Wire, jar: str, *, afresh: bool) -> None:
        super().__init__(wire.resources)
        self.exchanges: list[Exchange] = []
        self.replies = 0
        self.failure: FetchError | None = None  # the last since a press
        self.has_lost_data = False  # an endpoint that has answered before has failed
        self.page_failure: FetchError | None = None
        self._wire = wire
        self._jar = jar
        self._afresh = afresh
        self._has_pressed = self._may_post_form = False

    def expect(self, *, form: bool) -> None:
        """Before a press. Only one on a filter or pager may send its form."""
        self.failure, self._requests = None, 0
        self._has_pressed, self._may_post_form = True, form

    async def _navigate(self, paused: Paused) -> Response:
        request = _request_of(paused)
        stay = Response(request.url, HTTPStatus.NO_CONTENT)
        is_first, self._main_frame = not self._main_frame, self._main_frame or paused["frameId"]
        if paused["frameId"] != self._main_frame or not (
            request.method == "GET" or self._may_post_form
        ):
            return stay
        if not is_first and (reason := self._resources.run.policy.refusal(request.url)):
            self.failure = RefusedError(reason)
            return stay
        response = await self._passed_on(request, Sender(headers_of(paused), self._jar), False)
        self.page_failure = self.failure if response is None or response.status >= 400 else None
        return response or stay

    async def _send(self, paused: Paused) -> Response | None:
        request, sender = _request_of(paused), Sender(headers_of(paused), self._jar)
        self._wire.secrets.note(request, sender.headers)
        response = await self._passed_on(request, sender, not self._afresh)
        reply = text_of(response) if response and response.status == HTTPStatus.OK else ""
        if len(reply) >= _LEAST_REPLY:
            self._wire.senders[self._wire.withheld(request).endpoint] = sender
            self.exchanges.append(Exchange(request, reply))
        return response

    async def _passed_on(self, request: Request, sender: Sender, shared: bool) -> Response | None:
        try:
            if shared:
                response = await self._wire.send_once(
                    request, sender, at_load=not self._has_pressed
                )
            else:
                response = await self._wire.send(request, sender)
        except ShutdownError:
            return None
        except FetchError as error:
            self._fail(request, error)
            return None
        self.replies += 1
        if response.status >= HTTPStatus.BAD_REQUEST:
            self._fail(request, FetchError(f"HTTP {response.status}", status=response.status))
        return response

    def _fail(self, request: Request, error: FetchError) -> None:
        """Of other hosts, only one that has sent data matters. The rest count visits, or sell."""
        is_own = request.url in self._resources.run.policy.scope
        is_known = self._wire.withheld(request).endpoint in self._wire.senders
        if error.reason != Reason.ACTS and (is_own or is_known or not self._has_pressed):
            self.failure = error
            self.has_lost_data |= is_known and (error.status or 0) not in _OF_A_GUEST


def _request_of(paused: Paused) -> Request:
    request = paused["request"]
    parts = (b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    body = b"".join(parts).decode(errors="surrogateescape")
    content_type = headers_of(paused).get("content-type", "")
    return Request(request["method"], request["url"], body, content_type)
