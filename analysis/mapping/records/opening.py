"""Getting at a file's bytes, through any compression, and saying why when that fails."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from linkcrawl.pipelines.errors import InputError

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


class InputFile:
    """A file that can be read from its start any number of times, even if it is a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.label = str(path)
        with self._explained():
            self._piped = None if path.is_file() else path.read_bytes()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._explained(), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(
                self.path.open("rb") if self._piped is None else io.BytesIO(self._piped)
            )
            start = stream.read(8)
            stream.seek(0)
            for magic, decompress in _DECOMPRESSORS.items():
                if start.startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            yield stream

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise InputError(f"There is no file {self.label}.") from None
        except EOFError:
            raise InputError(f"{self.label} is cut off. Download or copy it again.") from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {self.label}: {reason}.") from error
