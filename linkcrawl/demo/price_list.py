"""A supplier's price list for a shop's items, which spells their names its own way."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Listed(NamedTuple):
    id: str
    name: str
    url: str  # the right answer, which the list itself does not have


def _inverted(name: str, brand: str) -> str:
    *first, last = name.split()
    return f"{last}, {' '.join(first)}" if first else name


_SPELLINGS: tuple[Callable[[str, str], str], ...] = (
    _inverted,
    lambda name, brand: f"{brand} {name} (AW26)".strip(),
    lambda name, brand: name.upper(),
    lambda name, brand: f"{name} - {brand}" if brand else name.lower(),
)


def price_list(items: Iterable[tuple[str, str, str]], seed: int = 0) -> Iterator[Listed]:
    """A row for each URL, name and brand."""
    rng = random.Random(seed)
    for number, (url, name, brand) in enumerate(items, 1):
        yield Listed(f"A{number:03}", rng.choice(_SPELLINGS)(name, brand), url)
