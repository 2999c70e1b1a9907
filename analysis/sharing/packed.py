"""Many small values in two arrays, which can be mapped from a file as a list cannot."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

Value = TypeVar("Value")


class Packed(Generic[Value]):
    """A fixed sequence of texts, or of tuples of texts and numbers. Each is decoded when read.

    >>> packed = Packed(tuple[str, int], [("a", 1), ("b", 2)])
    >>> packed[1], len(packed)
    (('b', 2), 2)
    """

    def __init__(self, kind: type[Value], values: Iterable[Value]) -> None:
        data, offsets = bytearray(), array("q", [0])
        for value in values:
            data += msgspec.msgpack.encode(value)
            offsets.append(len(data))
        self._kind: Any = kind
        self._data, self._offsets = np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int64)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Value:
        offsets = self._offsets.data
        value: Value = _decoder(self._kind)(self._data.data[offsets[index] : offsets[index + 1]])
        return value

    def __iter__(self) -> Iterator[Value]:
        data, decode = self._data.data, _decoder(self._kind)
        return (decode(data[begin:end]) for begin, end in pairwise(self._offsets.data))

    def take(self, indexes: list[int]) -> list[Value]:
        """The values at these indexes. Those at the same index are one object."""
        values = {index: self[index] for index in set(indexes)}
        return [values[index] for index in indexes]


@cache
def _decoder(kind: Any) -> Callable[[memoryview], Any]:
    return msgspec.msgpack.Decoder(kind).decode
