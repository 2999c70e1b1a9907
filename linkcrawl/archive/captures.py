"""The HTTP response inside a WARC record."""

from __future__ import annotations

import io
import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.bufferedreaders import ChunkedDataReader

from linkcrawl.archive.warc import MAX_HEADER_BYTES, Record, parse_headers
from linkcrawl.extract import PageRefusedError
from linkcrawl.extract.extractor import is_data
from linkcrawl.pipelines.urls import MalformedUrlError, normalise

MAX_PAGE_BYTES: Final = 32 << 20
MAX_RECORD_BYTES: Final = MAX_PAGE_BYTES + MAX_HEADER_BYTES
_FINAL_STATUS = re.compile(r"[2-9]\d\d(?!\d)", re.ASCII)
_INTERIM_RESPONSE = re.compile(rb"(?:HTTP/\S+ 1\d\d\b.*?\r?\n\r?\n)+", re.DOTALL)
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")


@dataclass(frozen=True)
class Capture:
    """One response as it was archived. A revisit has no payload: another capture holds it."""

    url: str
    method: str
    status: int
    headers: dict[str, str]
    payload: bytes
    fetched_at: float
    is_revisit: bool
    names: frozenset[str]  # by which a revisit and its original know each other
    clipped: bool
    truncated: bool  # the archiving crawler kept only the start of it
    target: str  # its URL as the archive spells it

    def body(self) -> bytes:
        """The payload, decoded. Raises `PageRefusedError` if that is too large or not possible."""
        content_type = self.headers.get("content-type", "").lower()
        if content_type and "html" not in content_type and not is_data(self.url, content_type):
            return b""  # Only its type is kept, so its size is no matter.
        if self.clipped:
            raise PageRefusedError("too large")
        body = self.payload
        if "chunked" in self.headers.get("transfer-encoding", "").lower():
            body = ChunkedDataReader(io.BytesIO(body)).read()
        return _decode(body, self.headers.get("content-encoding", "").lower())


def capture_of(record: Record, method: str) -> Capture | None:
    """The response that a record holds, or None if it holds something else."""
    warc = record.headers
    kind = warc.get("warc-type", "").lower()
    url = _url(warc.get("warc-target-uri", ""))
    if kind not in ("response", "revisit", "resource") or url is None:
        return None
    if kind == "resource":
        message = 200, {"content-type": warc.get("content-type", "")}, record.block
    elif kind == "revisit" and not record.block.strip():
        message = 304, {}, b""
    elif (parsed := _http_message(record.block)) is not None:
        message = parsed
    else:
        return None
    is_revisit = kind == "revisit"
    names = {warc.get("warc-payload-digest")}
    names.add(warc.get("warc-refers-to" if is_revisit else "warc-record-id"))
    # The URL is the weakest name, so a revisit falls back on it only when it has no digest.
    if not is_revisit or "warc-payload-digest" not in warc:
        names.add(_url(warc.get("warc-refers-to-target-uri", "")) or url)
    return Capture(
        url,
        method,
        *message,
        fetched_at=_seconds(warc.get("warc-date", "")),
        is_revisit=is_revisit,
        names=frozenset(filter(None, names)),
        clipped=record.clipped,
        truncated="warc-truncated" in warc,
        target=warc.get("warc-target-uri", "").strip("<>"),
    )


def _http_message(block: bytes) -> tuple[int, dict[str, str], bytes] | None:
    if not block.startswith(b"HTTP/"):
        return None
    interim = _INTERIM_RESPONSE.match(block, 0, MAX_HEADER_BYTES)
    start = interim.end() if interim else 0
    head = io.BytesIO(block[start : start + MAX_HEADER_BYTES] or b"\n")
    status_line, headers = parse_headers(head)
    status = _FINAL_STATUS.match(status_line)
    return (int(status[0]), headers, block[start + head.tell() :]) if status else None


def _decode(body: bytes, coding: str) -> bytes:
    # Some archivers store the decoded body, and leave the header that says otherwise.
    if not coding or _MARKUP.match(body):
        return body
    response = HTTPResponse(io.BytesIO(body), {"content-encoding": coding}, preload_content=False)
    try:
        decoded = response.read(MAX_PAGE_BYTES + 1, decode_content=True)
    except DecodeError:
        raise PageRefusedError(f"damaged {coding} body") from None
    if len(decoded) > MAX_PAGE_BYTES:
        raise PageRefusedError("too large")
    return decoded


def _url(target: str) -> str | None:
    try:
        return normalise(target.strip("<>"))  # wget writes the brackets.
    except MalformedUrlError:
        return None


def _seconds(date: str) -> float:
    try:
        moment = datetime.fromisoformat(date)
    except ValueError:
        return time.time()
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
