"""Make the head of a response that browsers accept one that aiohttp accepts too."""

from __future__ import annotations

import re
from typing import Final

MAX_HEAD_BYTES: Final = 256 * 1024  # as in Chromium
END_OF_HEAD: Final = re.compile(rb"\n\r?\n")

# A little under aiohttp's limits. Only security policies and preload lists are longer or more.
_MAX_LINE_BYTES = 8_180
_MAX_FIELDS = 120
_NAME = rb"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_FIELD = re.compile(rb"(%b)[ \t]*:[ \t]*(.*)" % _NAME, re.DOTALL)
_STRICT_HEAD = re.compile(
    rb"HTTP/1\.[01] \d{3} [ -~]*\r\n(?:%b:[\t -~]*\r\n){0,%d}\r\n" % (_NAME, _MAX_FIELDS)
)
_PLAIN_LENGTH = re.compile(rb"\ncontent-length: *\d+\r")
_FOLDED = re.compile(rb"\r?\n[ \t]+")
_NEEDED = (b"content-", b"location", b"transfer-encoding", b"retry-after", b"connection")


def repaired(head: bytes) -> bytes:
    """Less the lines that a browser would pass over. A head in good order is left as it is."""
    if len(head) <= _MAX_LINE_BYTES and _STRICT_HEAD.fullmatch(head) and _is_framed_once(head):
        return head
    status, *lines = _FOLDED.sub(b" ", head).strip().splitlines() or [b""]
    matches = filter(None, map(_FIELD.fullmatch, lines))
    fields = [(match[1].lower(), _clean(match[2])) for match in matches]
    fields.sort(key=lambda field: not field[0].startswith(_NEEDED))
    lines = [b"%b: %b" % field for field in _framed_once(fields)]
    lines = [line for line in lines if len(line) <= _MAX_LINE_BYTES][:_MAX_FIELDS]
    return b"\r\n".join([b" ".join(status.split()), *lines, b"", b""])


def header_text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:  # A browser sends such bytes of a Location back as they came.
        return "".join(chr(byte) if byte < 128 else f"%{byte:02X}" for byte in value)


def _clean(value: bytes) -> bytes:
    return header_text(value.replace(b"\0", b" ").strip()).encode()


def _is_framed_once(head: bytes) -> bool:
    head = head.lower()
    lengths = head.count(b"\ncontent-length:")
    if lengths == 1:
        return b"\ntransfer-encoding:" not in head and bool(_PLAIN_LENGTH.search(head))
    return lengths == 0


def _framed_once(fields: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """Chunks overrule a length (RFC 9112, section 6.3). Lengths that disagree stay, and fail."""
    others = [field for field in fields if field[0] != b"content-length"]
    if any(name == b"transfer-encoding" and b"chunked" in value.lower() for name, value in others):
        return others
    stated = b",".join(value for name, value in fields if name == b"content-length")
    lengths = set(filter(bytes.isdigit, map(bytes.strip, stated.split(b","))))
    return [*((b"content-length", length) for length in lengths), *others]
