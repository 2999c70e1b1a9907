"""Compare places in a template. A place is a CSS selector such as "body > ul.grid > li > a"."""

from __future__ import annotations

import re
from functools import lru_cache

_CARD_STEPS = 3  # the end of a place that tells one card's markup from another's
_NESTED_LISTS = re.compile(r"( > li)\b[^ ]*(?:(?: > [^ ]+){0,3}? > (?:ul|ol)\b[^ ]* > li\b[^ ]*)*")
_TAG = re.compile(r"[^.#:]*")


@lru_cache(maxsize=8192)
def akin(place: str, other: str) -> bool:
    """Whether two places differ by no more than one element's name, as "sale" makes them."""
    steps, others = place.split(" > "), other.split(" > ")
    if list(map(_tag, steps)) != list(map(_tag, others)):
        return False
    return sum(step != twin for step, twin in zip(steps, others, strict=True)) <= 1


def same_card(place: str, other: str) -> bool:
    """Whether two places end in the same card markup, perhaps in different templates."""
    return card_markup(place) == card_markup(other) != ""


def card_markup(place: str) -> str:
    """The end of a place, if a class in it tells one kind of card from another."""
    tail = " > ".join(place.split(" > ")[-_CARD_STEPS:])
    return tail if "." in tail else ""


@lru_cache(maxsize=8192)
def flattened(place: str) -> str:
    """A place that is the same for every entry, at every level of a tree of nested lists."""
    outer, entry, inner = _NESTED_LISTS.sub(r"\1", place).partition(" > li")
    if not entry:
        outer, _, last = place.rpartition(" > ")
        return f"{outer} > {_tag(last)}"
    return outer + entry + " > ".join(map(_tag, inner.split(" > ")))


def _tag(step: str) -> str:
    match = _TAG.match(step)
    return match[0] if match else ""
