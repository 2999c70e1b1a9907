"""Save a crawl's responses as a WARC file, which `linkcrawl import` reads."""

from __future__ import annotations

import io
import os
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import quote

from scrapy.http import Response
from warcio import StatusAndHeaders, WARCWriter

from linkcrawl.crawling.fetching.bodies import STOPPED
from linkcrawl.crawling.fetching.messages import redirect_target, text_headers
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import InputError, LinkcrawlError

# Those that describe the page. Any other could be a cookie or a token.
_KEPT_HEADERS = (
    "content-type content-language content-disposition date etag last-modified link refresh"
    " x-robots-tag"
).split()
_ASCII = "".join(map(chr, range(32, 127)))


class WarcRecorder:
    """Keeps each body as it was read: decompressed, and rendered if the crawl renders.

    A record is written whole and at once, before its page is stored. So after a kill the file
    has every page that the store has. A new crawl replaces the file once it has a response.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.appends = False
        self._buffer = io.BytesIO()
        compressed = self.path.suffix.lower() == ".gz"
        self._writer = WARCWriter(self._buffer, gzip=compressed, warc_version="1.1")
        if self.path.is_dir() or not os.access(self._existing_part(), os.W_OK):
            raise InputError(f"Cannot write the archive {self.path}.")

    def add(self, url: str, response: Response) -> None:
        record = self._record(url, "response", response.body, _response_head(response))
        if STOPPED in response.flags:
            record.rec_headers.add_header("WARC-Truncated", "length")
        if (request := response.request) is None or request.method == "GET":
            self._writer.write_record(record)
        else:  # Only its method is kept: its headers and body may hold keys.
            line = f"{request.method} {urls.split(url)[2]} HTTP/1.1"
            head = StatusAndHeaders(line, [], is_http_request=True)
            self._writer.write_request_response_pair(
                self._record(url, "request", b"", head), record
            )
        data = self._buffer.getvalue()
        self._buffer.seek(0)
        self._buffer.truncate()
        try:
            self._write(data)
        except OSError as error:
            raise LinkcrawlError(
                f"Cannot write the archive {self.path}: {error.strerror}. "
                "Run the same command to carry on."
            ) from None

    def _existing_part(self) -> Path:
        return self.path if self.path.exists() else self.path.parent

    def _record(self, url: str, kind: str, body: bytes, head: StatusAndHeaders) -> Any:
        return self._writer.create_warc_record(
            url, kind, io.BytesIO(body), len(body), http_headers=head
        )

    def _write(self, data: bytes) -> None:
        with self.path.open("ab" if self.appends else "wb", buffering=0) as file:
            self.appends, size = True, file.tell()
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.truncate(size)  # Half a record would hide all that a later run appends.
                raise


def _response_head(response: Response) -> StatusAndHeaders:
    headers = text_headers(response)
    kept = {name: headers[name] for name in _KEPT_HEADERS if name in headers}
    if (target := redirect_target(response)) is not None:  # less any password or session id
        kept["location"] = target
    kept["content-length"] = str(len(response.body))
    fields = [(name.title(), quote(value, safe=_ASCII)) for name, value in kept.items()]
    status = f"{response.status} {responses.get(response.status, 'Unknown')}"
    return StatusAndHeaders(status, fields, protocol="HTTP/1.1")
