"""Finding the encoding of a text file, and reading it."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import charset_normalizer

from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.pipelines.errors import InputError

_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it comes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What spreadsheets save Latin text as, likeliest first: Windows West and Central, Mac, DOS.
_LATIN_ENCODINGS = ("cp1252", "cp1250", "mac_roman", "cp850")
_SAMPLE_LINES = 2_000
_CHUNK_BYTES = 1 << 20
_WORD_WITH_HIGH_BYTES = re.compile(rb"[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*")
_PUNCTUATION_IN_WORDS = "’–—\u00a0"
_PUNCTUATION_AROUND_WORDS = "‘’“”«»…°£€®©™¿¡"


def find_encoding(file: InputFile, given: str | None) -> tuple[str, tuple[str, ...]]:
    """The encoding, and a note for the user if it is a guess."""
    if given:
        try:
            io.TextIOWrapper(io.BytesIO(), given)
        except LookupError:
            raise InputError(f"{given!r} is not an encoding. Try utf-8 or cp1252.") from None
        return ("utf-8-sig" if codecs.lookup(given).name == "utf-8" else given), ()
    if wide := _wide_encoding(file.head(4096)):
        return wide, ()
    if _is_utf8(file):
        return "utf-8-sig", ()
    guess = _legacy_encoding(file)
    return guess, (f"Read {file.label} as {guess}. If names look wrong, give --encoding.",)


@contextmanager
def open_text(file: InputFile, encoding: str) -> Iterator[IO[str]]:
    try:
        with file.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text
    except UnicodeError as error:
        raise InputError(
            f"{file.label} is not {encoding} text ({getattr(error, 'reason', error)}). "
            "Name its encoding with --encoding, or save it as UTF-8."
        ) from error


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte of each ASCII character.
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    return "utf-16-be" if head[::2].count(0) > len(head) / 4 else None


def _is_utf8(file: InputFile) -> bool:
    decode = codecs.getincrementaldecoder("utf-8")().decode
    with file.open() as stream:
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                decode(chunk)
            decode(b"", final=True)
        except UnicodeDecodeError:
            return False
    return True


def _legacy_encoding(file: InputFile) -> str:
    with file.open() as stream:
        lines = list(islice((line for line in stream if not line.isascii()), _SAMPLE_LINES))
    if sum(map(_decodes_as_utf8, lines)) * 2 >= len(lines):
        with file.open() as stream:
            number = next(n for n, line in enumerate(stream, 1) if not _decodes_as_utf8(line))
        raise InputError(
            f"{file.label} is UTF-8, except on line {number:,}. Mend that line, or save the "
            "whole file in one encoding."
        )
    sample = b"".join(lines)
    words = _WORD_WITH_HIGH_BYTES.findall(sample)
    letters = b"".join(words)
    # Statistical detectors need prose. In a list of names, the few accents tell more.
    if sum(byte < 0x80 for byte in letters) * 2 >= len(letters) or max(map(len, words)) == 1:
        return min(_LATIN_ENCODINGS, key=lambda name: sum(_is_odd(w, name) for w in words))
    best = charset_normalizer.from_bytes(sample).best()
    return best.encoding if best else _LATIN_ENCODINGS[0]


def _decodes_as_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _is_odd(word: bytes, encoding: str) -> bool:
    """Whether the word comes out with a symbol in it, or an accented capital after its start."""
    text = word.decode(encoding, errors="replace").strip(_PUNCTUATION_AROUND_WORDS)
    return any(
        not (character.isalpha() or character in _PUNCTUATION_IN_WORDS)
        or (position > 0 and character.isupper() and not text.isupper())
        for position, character in enumerate(text)
        if not character.isascii()
    )
