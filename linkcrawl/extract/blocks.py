"""Seal runs of links into blocks, each with a digest by which the store knows a repeat."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from xxhash import xxh3_64_intdigest

from linkcrawl.pipelines.items import Block, Link

# Makes a named tuple from all its fields, in a third of the time of a call of its class.
made: Final = tuple.__new__


def block_of(links: Iterable[Link]) -> Block:
    links = tuple(links)
    parts: list[str] = []
    for target, (text, label, number, alt, title), place, card in links:
        path, heading, caption, rel, flags, section = place
        parts += (target, text, label, alt, title, path, heading, caption, rel, section, *card)
        parts.append(f"{number}\1{flags}")
    return Block(signed(xxh3_64_intdigest("\0".join(parts).encode("utf-8", "replace"))), links)


def signed(digest: int) -> int:
    """A 64-bit digest as SQL's BIGINT holds it."""
    return digest - (1 << 64) if digest >> 63 else digest
