"""A value for the tasks of `Reader.map`: itself in one process, and a file on a cluster.

The file holds the value's pickle and then its arrays, which are mapped and not copied. Only the
command writes, since workers may have the shared folder read-only.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Final, Generic, Protocol, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.sharing.maps import map_file, release_pages
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Reader

Value = TypeVar("Value")
Value_co = TypeVar("Value_co", covariant=True)

_ALIGNMENT: Final = 64  # as Arrow asks
# Linux caches a file in pieces as large as its writes, and maps a whole piece at one touch.
_BYTES_AT_ONCE: Final = 64 << 10
_TABLES: Final = "tables"

_Frames = list[NDArray[np.uint8]]  # a pickle, and then the buffers that it leaves out

_OPENED: WeakKeyDictionary[Reader, dict[_Saved[Any], Any]] = WeakKeyDictionary()


class Shared(Protocol[Value_co]):
    def open(self, reader: Reader) -> Value_co:
        """The value, which `reader` keeps for its later tasks. It must not be changed."""

    def load(self, reader: Reader) -> Value_co:
        """The value, for the one task that needs it."""


def share(reader: Reader, value: Value) -> Shared[Value]:
    """Hand over a value that the command has."""
    if reader.shared_folder is None:
        return _Held(value)
    return _save(reader.shared_folder, _frames(value, pickle.Pickler))


def work_out(reader: Reader, build: Callable[[Reader], Value]) -> Shared[Value]:
    """Have one worker build a value. It may refer to the crawl's tables and to opened values."""
    if reader.shared_folder is None:
        return _Held(build(reader))
    (frames,) = reader.map(_build_frames, [build])
    return _save(reader.shared_folder, frames)


def derive(reader: Reader, build: Callable[..., Value], *inputs: Shared[Any]) -> Shared[Value]:
    """Have one worker build a value from other shared values."""
    return work_out(reader, partial(_build_from, build, inputs))


def close_opened(reader: Reader) -> None:
    """Let go of the files, which some file systems cannot delete while they are mapped."""
    _OPENED.pop(reader, None)


@dataclass(frozen=True)
class _Held(Generic[Value]):
    value: Value

    def open(self, reader: Reader) -> Value:
        return self.value

    load = open


@dataclass(frozen=True)
class _Saved(Generic[Value]):
    path: Path
    spans: tuple[tuple[int, int], ...]  # where each frame begins and ends

    def open(self, reader: Reader) -> Value:
        opened = _OPENED.setdefault(reader, {})
        if self not in opened:
            opened[self] = self.load(reader)
        value: Value = opened[self]
        return value

    def load(self, reader: Reader) -> Value:
        file = memoryview(map_file(self.path))
        pickled, *buffers = (file[begin:end] for begin, end in self.spans)
        value: Value = _Unpickler(reader, io.BytesIO(pickled), buffers=buffers).load()
        return value


class _Pickler(pickle.Pickler):
    """Leaves out what every process has its own way to reach."""

    def __init__(self, reader: Reader, file: io.BytesIO, **options: Any) -> None:
        super().__init__(file, **options)
        self._names: dict[int, object] = {id(reader.tables): _TABLES}
        self._names |= {id(value): saved for saved, value in _OPENED.get(reader, {}).items()}

    def persistent_id(self, obj: object) -> object:
        return self._names.get(id(obj))


class _Unpickler(pickle.Unpickler):
    def __init__(self, reader: Reader, file: io.BytesIO, **options: Any) -> None:
        super().__init__(file, **options)
        self._reader = reader

    def persistent_load(self, pid: Any) -> Any:
        return self._reader.tables if pid == _TABLES else pid.open(self._reader)


def _build_from(
    build: Callable[..., Value], inputs: Sequence[Shared[Any]], reader: Reader
) -> Value:
    return build(*(each.open(reader) for each in inputs))


def _build_frames(reader: Reader, build: Callable[[Reader], object]) -> _Frames:
    """A reader keeps what it has loaded, so this takes one that ends with the task."""
    passing = Reader(reader.tables, reader.crawl)
    return _frames(build(passing), partial(_Pickler, passing))


def _frames(value: object, pickler: Callable[..., pickle.Pickler]) -> _Frames:
    file, buffers = io.BytesIO(), list[pickle.PickleBuffer]()
    pickler(file, protocol=5, buffer_callback=buffers.append).dump(value)
    return [
        np.frombuffer(each, np.uint8) for each in (file.getbuffer(), *(b.raw() for b in buffers))
    ]


def _save(folder: Path, frames: _Frames) -> _Saved[Any]:
    path, spans = folder / f"{uuid4().hex}.shared", []
    try:
        with path.open("wb") as file:
            for frame in frames:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                spans.append((file.tell(), file.tell() + len(frame)))
                for first in range(0, len(frame), _BYTES_AT_ONCE):
                    file.write(frame[first : first + _BYTES_AT_ONCE].data)
                    release_pages()  # The frame may itself be mapped.
    except OSError as error:
        raise LinkcrawlError(f"Cannot write to {folder}: {error.strerror or error}.") from None
    return _Saved(path, tuple(spans))
