"""What a guided crawl has read of its pages, kept in the store so that no analysis reads it again.

A reading is found by a digest of all that went into it, the reading code too. So another version of
linkcrawl, another profile or another item rule finds none, and reads the stored page itself.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, Generic, TypeAlias, TypeVar

import msgspec
from xxhash import xxh3_64

from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.store.serialisation import digest, to_utf8
from linkcrawl.pipelines.store.tables import decoding

Value = TypeVar("Value")
Key = TypeVar("Key", bound=Hashable)
Keep: TypeAlias = Callable[[int, bytes], None]  # such as `Writer.keep_reading`

_READING_CODE: Final = ("linkcrawl.analysis.facets", "linkcrawl.extract", "linkcrawl.pipelines")


class Readings(Generic[Value]):
    """Those of one type, made under one `context`, such as the options of their reader."""

    def __init__(self, kind: type[Value], reader: Reader, context: str) -> None:
        self._reader = reader
        self._decoder = msgspec.msgpack.Decoder(kind)
        self._salt = f"{digest(to_utf8(f'{_code_version()} {kind.__name__} {context}'))} "

    def find(self, subjects: Mapping[Key, str]) -> dict[Key, Value]:
        """The readings that there are, each asked for by a text that names what was read."""
        keys = {key: self._digest(subject) for key, subject in subjects.items()}
        kept = self._reader.readings(keys.values())
        decode = self._decoder.decode
        with decoding(self._reader.tables):
            return {key: decode(kept[number]) for key, number in keys.items() if number in kept}

    def keep(self, keep: Keep, subject: str, value: Value) -> None:
        # MessagePack holds no number over 64 bits or lone surrogate. Such a page is read again.
        with suppress(OverflowError, UnicodeEncodeError):
            keep(self._digest(subject), msgspec.msgpack.encode(value))

    def _digest(self, subject: str) -> int:
        return digest(to_utf8(self._salt + subject))


@cache
def _code_version() -> str:
    sources = xxh3_64()
    for package in _READING_CODE:
        for source in _sources(files(package)):
            sources.update(source.read_bytes())
    return sources.hexdigest()


def _sources(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.endswith(".py"):
            yield entry
        elif entry.is_dir():
            yield from _sources(entry)
