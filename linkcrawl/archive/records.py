"""The whole records of a WARC file, in bounded memory.

warcio's own iterator passes a cut-off record on as if it were whole, reads lines of any length,
and refuses a file that was gzipped in one piece. So the framing is here, and the headers are its.
"""

from __future__ import annotations

import gzip
import io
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
_GZIP_MAGIC: Final = b"\x1f\x8b"
_ZIP_MAGIC: Final = b"PK\x03\x04"
_BAD_BYTES: Final = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error)
_WRONG_CHECKSUM: Final = ("CRC check failed", "Incorrect length")
_PARSER = StatusAndHeadersParser([], verify=False)


class BrokenArchiveError(Exception):
    """No more whole records can be read. The message completes "The file is ..."."""


class Record(NamedTuple):
    headers: dict[str, str]  # names in lower case
    block: bytes  # no longer than the caller allowed
    clipped: bool


def check_archive(path: Path) -> None:
    """Refuse a file that does not even begin like an archive."""
    try:
        with _open(path) as (_, streams):
            first = next(streams, None)
            start = first.read(MAX_HEADER_BYTES // 1024).lstrip() if first else b""
    except EOFError:
        return  # It is cut off, which reading it will report.
    except (*_BAD_BYTES, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{path} is not a readable WARC or WACZ file: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not start.startswith(b"WARC/"):
        raise InputError(f"{path} is not a WARC or WACZ file.")


def read_records(path: Path, max_bytes: int) -> Iterator[tuple[Record, int]]:
    """Each record, with how many of the file's bytes have been read."""
    try:
        with _open(path) as (file, streams):
            for stream in streams:
                for record in _records(stream, max_bytes):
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
        is_zip = file.peek(len(_ZIP_MAGIC)).startswith(_ZIP_MAGIC)
        yield file, _members(file) if is_zip else iter([_unzipped(file)])


def _members(file: IO[bytes]) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(file) as package:
        for name in sorted(package.namelist()):
            if name.endswith((".warc", ".warc.gz")):
                with package.open(name) as member:
                    yield _unzipped(cast(io.BufferedReader, member))


def _unzipped(file: io.BufferedReader) -> IO[bytes]:
    if file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
        return cast(IO[bytes], gzip.GzipFile(fileobj=file))
    return file


def _records(stream: IO[bytes], max_bytes: int) -> Iterator[Record]:
    line = _next_line(stream)
    while line:
        headers = _read_head(stream, line)
        length = headers.get("content-length", "")
        if not (length.isascii() and length.isdigit() and len(length) < 20):
            raise BrokenArchiveError("damaged (a record has no length)")
        record = Record(headers, _read(stream, int(length), max_bytes), int(length) > max_bytes)
        line = _read_ending(stream)
        try:
            # Reading on makes gzip check this record's checksum before it is believed.
            line = line or _next_line(stream)
        except (EOFError, *_BAD_BYTES) as error:
            if not str(error).startswith(_WRONG_CHECKSUM):
                yield record
            raise
        yield record


def _read_ending(stream: IO[bytes]) -> bytes:
    """Read the two blank lines after a record. If the next starts early, give its first line."""
    for _ in range(2):
        line = stream.readline(MAX_HEADER_BYTES)
        if line.strip():
            _check_start(line)
            return line
    return b""


def _check_start(line: bytes) -> None:
    if not b"WARC/".startswith(line[:5]):
        raise BrokenArchiveError("damaged (a record does not start where it should)")


def _next_line(stream: IO[bytes]) -> bytes:
    while (line := stream.readline(MAX_HEADER_BYTES)) and not line.strip():
        pass
    return line


def _read_head(stream: IO[bytes], first_line: bytes) -> dict[str, str]:
    _check_start(first_line)
    head, line = bytearray(first_line), first_line
    while line.strip():
        line = stream.readline(MAX_HEADER_BYTES)
        head += line
        if len(head) > MAX_HEADER_BYTES:
            raise BrokenArchiveError("damaged (a record's headers do not end)")
        if not line.endswith(b"\n"):
            raise EOFError
    return parse_headers(io.BytesIO(head))[1]


def _read(stream: IO[bytes], length: int, max_bytes: int) -> bytes:
    block = stream.read(min(length, max_bytes))
    left = length - len(block)
    while left:
        skipped = len(stream.read(min(left, _SKIPPED_AT_ONCE)))
        if not skipped:
            raise EOFError
        left -= skipped
    return block
