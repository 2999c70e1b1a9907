"""Sets of items, as one bit for each item's number."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np


class ItemSet:
    """Immutable. A listing of a 100,000-item shop takes 12 kB, where a `set` would take 4 MB."""

    __slots__ = ("_bits",)

    def __init__(self, items: Iterable[int] = ()) -> None:
        numbers = list(items)
        flags = bytearray(max(numbers, default=-1) // 8 + 1)
        for number in numbers:
            flags[number >> 3] |= 1 << (number & 7)
        self._bits = int.from_bytes(flags, "little")

    @classmethod
    def union(cls, sets: Iterable[ItemSet]) -> ItemSet:
        bits = 0
        for each in sets:
            bits |= each._bits
        return cls._of(bits)

    @classmethod
    def _of(cls, bits: int) -> ItemSet:
        made = cls.__new__(cls)
        made._bits = bits
        return made

    def __or__(self, other: ItemSet) -> ItemSet:
        return self._of(self._bits | other._bits)

    def __and__(self, other: ItemSet) -> ItemSet:
        return self._of(self._bits & other._bits)

    def __sub__(self, other: ItemSet) -> ItemSet:
        return self._of(self._bits & ~other._bits)

    def __le__(self, other: ItemSet) -> bool:
        return self._bits & other._bits == self._bits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ItemSet) and self._bits == other._bits

    def __hash__(self) -> int:
        return hash(self._bits)

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __bool__(self) -> bool:
        return bool(self._bits)

    def __contains__(self, item: int) -> bool:
        return bool(self._bits >> item & 1)

    def __iter__(self) -> Iterator[int]:
        return self.between(0, self._bits.bit_length())

    def between(self, start: int, stop: int) -> Iterator[int]:
        """Its items from `start` up to but not including `stop`, in rising order."""
        bits = self._bits >> start & (1 << stop - start) - 1
        packed = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
        flags = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        return iter((np.flatnonzero(flags) + start).tolist())

    def __repr__(self) -> str:
        return f"ItemSet({list(self)})"
