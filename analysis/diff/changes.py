"""The rows of a comparison, and what makes them from two sets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypeAlias

from linkcrawl.pipelines.store import Crawl

_SEPARATOR: Final = " | "
Doubt: TypeAlias = Callable[[str], str]  # why a crawl may have missed a URL, or ""


class Change(NamedTuple):
    subject: str  # "item", "value", "mapping" or "page"
    change: str  # "added", "removed", "changed", "moved" or "unknown"
    url: str
    attribute: str = ""
    record_id: str = ""
    record: str = ""
    old: str = ""  # values, or the URLs of a mapping, joined by " | "
    new: str = ""
    note: str = ""  # why it is unknown, or what a change of price or stock comes to


@dataclass
class Diff:
    old: Crawl
    new: Crawl
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def tally(self) -> Counter[tuple[str, str]]:
        return Counter((change.subject, change.change) for change in self.changes)


def compare_presence(
    subject: str, old: set[str], new: set[str], old_doubt: Doubt, new_doubt: Doubt
) -> Iterator[Change]:
    for url in sorted(old ^ new):
        change, doubt = ("added", old_doubt(url)) if url in new else ("removed", new_doubt(url))
        yield Change(subject, "unknown" if doubt else change, url, note=doubt)


def grouped(
    pairs: Iterable[tuple[tuple[str, ...], str]],
) -> defaultdict[tuple[str, ...], set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def verb(was: set[str], now: set[str], otherwise: str) -> str:
    return "added" if not was else "removed" if not now else otherwise


def joined(values: set[str]) -> str:
    return _SEPARATOR.join(sorted(values))
