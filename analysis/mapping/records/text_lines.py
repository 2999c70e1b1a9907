"""The lines of a text file: UTF-8, unless its byte-order mark or the user names an encoding."""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial

from w3lib.encoding import read_bom

from linkcrawl.analysis.mapping.records.input_file import FORMAT_ADVICE, InputFile
from linkcrawl.pipelines.errors import InputError

# In characters. Far more than any record needs, and little enough to split in memory.
LONGEST_LINE = 16_000_000
_EXCERPT_BYTES = 20


def text_lines(file: InputFile, longest: int = LONGEST_LINE) -> Iterator[str]:
    """Each line with its own ending."""
    with file.open() as stream:
        declared, mark = read_bom(stream.read(4))
        stream.seek(len(mark or b""))
        encoding = declared or file.encoding or "utf-8"
        try:
            text = io.TextIOWrapper(stream, encoding, newline="")
            for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    raise InputError(
                        f"Line {number:,} of {file.label} is over the limit of {longest:,} "
                        "characters. Save the table with one record on each line."
                    )
                yield line
        except LookupError:
            raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
        except UnicodeError as error:
            raise not_text(file, encoding, _excerpt(error)) from error


def not_text(file: InputFile, encoding: str, excerpt: str) -> InputError:
    return InputError(
        f"{file.label} is not {encoding} text, as at {excerpt!r}. Save it as UTF-8 (in Excel, "
        "'CSV UTF-8') or, for --records, name its encoding, as in --encoding cp1252. "
        + FORMAT_ADVICE
    )


def _excerpt(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return "its start"
    around = error.object[max(error.start - _EXCERPT_BYTES, 0) : error.end + _EXCERPT_BYTES]
    return around.decode(error.encoding, errors="replace")
