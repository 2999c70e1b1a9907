"""The whole records of a WARC file, in bounded memory.

warcio's own iterator passes a cut-off record on as if it were whole, reads lines of any length,
and refuses a file that was gzipped in one piece. So the framing is here, and the headers are its.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Final, NamedTuple, cast

from warcio.statusandheaders import StatusAndHeadersParser

from linkcrawl.pipelines.errors import InputError

MAX_HEADER_BYTES: Final = 256 << 10
_SKIPPED_AT_ONCE: Final = 1 << 20
_PACKAGES: Final = (".wacz", ".zip")
_WARCS: Final = (".warc", ".warc.gz")
_DEEPEST_PACKAGE: Final = 3  # A collection's WACZ holds those of its crawls, which hold WARCs.
_NAMING_ADVICE: Final = "Its name must end in .warc, .warc.gz or .wacz, to match what it holds."
# The end of one record and the start of the next, or as much of that as a block has room for.
_BOUNDARY = re.compile(rb"\r\n\r\n(?=WARC/\d|W[ARC/]{0,4}\Z)")
_HTTP_LENGTH = re.compile(rb"\ncontent-length: *(\d{1,19})\r", re.IGNORECASE)
_BAD_BYTES: Final = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, NotImplementedError)
_WRONG_CHECKSUM: Final = ("CRC check failed", "Incorrect length")
_PARSER = StatusAndHeadersParser([], verify=False)


class BrokenArchiveError(Exception):
    """No more whole records can be read. The message completes "The file is ..."."""


class Record(NamedTuple):
    headers: dict[str, str]  # names in lower case
    block: bytes  # no longer than the caller allowed
    clipped: bool
    misframed: bool = False  # it does not end where its Content-Length says


def check_archive(path: Path) -> None:
    """Refuse a file that does not even begin like an archive."""
    try:
        with _open(path) as (_, streams):
            first = next(streams, None)
            start = first.read(MAX_HEADER_BYTES // 1024).lstrip() if first else b""
    except EOFError:
        return  # It is cut off, which reading it will report.
    except (*_BAD_BYTES, RuntimeError) as error:
        raise InputError(
            f"{path} is not a readable WARC or WACZ file: {error}. {_NAMING_ADVICE}"
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not start.startswith(b"WARC/"):
        raise InputError(f"{path} is not a WARC or WACZ file. {_NAMING_ADVICE}")


def read_records(path: Path, max_bytes: int) -> Iterator[tuple[Record, int]]:
    """Each record, with how many of the file's bytes have been read."""
    try:
        with _open(path) as (file, streams):
            for stream in streams:
                for record in _records(_Stream(stream), max_bytes):
                    yield record, file.tell()
    except EOFError:
        raise BrokenArchiveError("cut off") from None
    except _BAD_BYTES as error:
        raise BrokenArchiveError(f"damaged ({error})") from None


def parse_headers(stream: IO[bytes]) -> tuple[str, dict[str, str]]:
    """What follows the protocol in a WARC or HTTP head's first line, and its headers."""
    head = _PARSER.parse(stream)
    headers: dict[str, str] = {}
    for name, value in head.headers:
        headers.setdefault(name.lower(), value)
    return head.statusline, headers


@contextmanager
def _open(path: Path) -> Iterator[tuple[IO[bytes], Iterator[IO[bytes]]]]:
    with path.open("rb") as file:
        yield file, _warcs(file, path.name)


def _warcs(file: IO[bytes], name: str, depth: int = 0) -> Iterator[IO[bytes]]:
    """The WARC files in a file, unpacked as their names say."""
    if not name.lower().endswith(_PACKAGES):
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if name.lower().endswith(".gz") else file
        return
    if depth == _DEEPEST_PACKAGE:
        raise zipfile.BadZipFile(f"its packages are nested over {_DEEPEST_PACKAGE} deep")
    with zipfile.ZipFile(file) as package:
        for inner in sorted(package.namelist()):
            if inner.lower().endswith((*_WARCS, ".wacz")) and not inner.startswith("__MACOSX/"):
                with package.open(inner) as member:
                    yield from _warcs(member, inner, depth + 1)


class _Stream:
    """Takes back what was read too soon. To seek in a gzip file, one must start it again."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._ahead = stream, io.BytesIO()

    def read(self, size: int) -> bytes:
        data = self._ahead.read(size)
        return data + self._stream.read(size - len(data))

    def readline(self) -> bytes:
        line = self._ahead.readline(MAX_HEADER_BYTES)
        return line if line.endswith(b"\n") else line + self._stream.readline(MAX_HEADER_BYTES)

    def unread(self, data: bytes) -> None:
        self._ahead = io.BytesIO(data + self._ahead.read())


def _records(stream: _Stream, max_bytes: int) -> Iterator[Record]:
    line = _next_line(stream)
    while line:
        record = _read_record(stream, line, max_bytes)
        line = b"" if record.misframed else _read_ending(stream)
        try:
            # Reading on makes gzip check this record's checksum before it is believed.
            line = line or _next_line(stream)
            while line and not _starts_record(line):
                record, line = record._replace(misframed=True), _next_line(stream)
        except (EOFError, *_BAD_BYTES) as error:
            if not str(error).startswith(_WRONG_CHECKSUM):
                yield record
            raise
        yield record


def _read_record(stream: _Stream, first_line: bytes, max_bytes: int) -> Record:
    headers = _read_head(stream, first_line)
    stated = headers.get("content-length", "")
    if not (stated.isascii() and stated.isdigit() and len(stated) < 20):
        raise BrokenArchiveError("damaged (a record has no length)")
    length = int(stated)
    block = stream.read(min(length, max_bytes))
    # A length that is too great takes in the records that follow, and may even end where one does.
    if (boundary := _BOUNDARY.search(block)) and not _is_confirmed(length, headers, block):
        stream.unread(block[boundary.end() :])
        return Record(headers, b"", clipped=False, misframed=True)
    _skip(stream, length - len(block))
    return Record(headers, block, length > max_bytes)


def _is_confirmed(length: int, headers: dict[str, str], block: bytes) -> bool:
    """Whether the block is meant to hold what looks like a record, as a download of a WARC does."""
    head = block[:MAX_HEADER_BYTES].partition(b"\r\n\r\n")[0] + b"\r\n\r\n"
    if (payload := _HTTP_LENGTH.search(head)) and len(head) + int(payload[1]) == length:
        return True
    algorithm, _, stated = headers.get("warc-block-digest", "").lower().partition(":")
    if algorithm not in ("md5", "sha1", "sha256", "sha512"):
        return False
    digest = hashlib.new(algorithm, block).digest()
    return stated.rstrip("=") in (
        digest.hex(),
        base64.b32encode(digest).decode().lower().rstrip("="),
    )


def _read_ending(stream: _Stream) -> bytes:
    """Read the two blank lines after a record. If something starts early, give its first line."""
    for _ in range(2):
        if (line := stream.readline()).strip():
            return line
    return b""


def _starts_record(line: bytes) -> bool:
    return b"WARC/".startswith(line[:5])


def _next_line(stream: _Stream) -> bytes:
    while (line := stream.readline()) and not line.strip():
        pass
    return line


def _read_head(stream: _Stream, first_line: bytes) -> dict[str, str]:
    if not _starts_record(first_line):
        raise BrokenArchiveError("damaged (a record does not start where it should)")
    head, line = bytearray(first_line), first_line
    while line.strip():
        line = stream.readline()
        head += line
        if len(head) > MAX_HEADER_BYTES:
            raise BrokenArchiveError("damaged (a record's headers do not end)")
        if not line.endswith(b"\n"):
            raise EOFError
    return parse_headers(io.BytesIO(head))[1]


def _skip(stream: _Stream, left: int) -> None:
    while left:
        skipped = len(stream.read(min(left, _SKIPPED_AT_ONCE)))
        if not skipped:
            raise EOFError
        left -= skipped
