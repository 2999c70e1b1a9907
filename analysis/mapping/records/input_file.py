"""Getting at a file's bytes, through any compression, and saying why when that fails."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from linkcrawl.pipelines.errors import InputError

FORMAT_ADVICE = (
    "If it is in another format, end its name to match or, for --records, give --format, "
    "such as xlsx, jsonl, parquet or csv.gz."
)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
}


class InputFile:
    """A file that can be read from its start any number of times, even if it is a pipe.

    The end of its name says what it holds. `format`, such as "csv.gz", takes the place of that.
    """

    def __init__(
        self,
        path: Path,
        format: str | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
    ) -> None:
        self.path = path
        self.label = str(path)
        self.encoding = encoding
        self.delimiter = delimiter
        endings = (format.split(".") if format else path.name.split(".")[1:]) or [""]
        self._decompress = _DECOMPRESSORS.get(endings[-1].lower())
        self.extension = ["", *endings][-2 if self._decompress else -1].lower()
        with self._explained():
            self._piped = None if path.is_file() else path.read_bytes()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._explained(), self._open_raw() as raw:
            yield self._decompress(raw) if self._decompress else raw

    def _open_raw(self) -> IO[bytes]:
        return self.path.open("rb") if self._piped is None else io.BytesIO(self._piped)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise InputError(f"There is no file {self.label}.") from None
        except EOFError:
            raise InputError(f"{self.label} is cut off. Download or copy it again.") from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            reason = getattr(error, "strerror", None)
            raise InputError(
                f"Cannot read {self.label}: {reason}."
                if reason
                else f"Cannot unpack {self.label}: {error}. {FORMAT_ADVICE}"
            ) from error
