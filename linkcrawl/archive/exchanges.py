"""Pairing each response of a WARC file with its request, which may lie before or after it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from linkcrawl.archive.warc import Record


def with_methods(records: Iterable[Record]) -> Iterator[tuple[Record, str]]:
    """Each record but the requests, with its request's method. That is GET if none was kept."""
    waiting: dict[str, tuple[set[str], str]] = {}  # requests' names and methods, by each name
    held: list[Record] = []  # the last record, if its request may come next
    for record in records:
        names = _names(record)
        if record.headers.get("warc-type", "").lower() == "request":
            method = record.block[:16].partition(b" ")[0].decode("latin-1")
            method = method if method.isalpha() else "GET"
            if held and names & _names(held[0]):
                yield held.pop(), method
            else:
                waiting.update(dict.fromkeys(names, (names, method)))
            continue
        if held:
            yield held.pop(), "GET"
        if name := next(iter(names & waiting.keys()), None):
            used, method = waiting[name]
            for each in used:
                waiting.pop(each, None)
            yield record, method
        else:
            held.append(record)
    yield from ((record, "GET") for record in held)


def _names(record: Record) -> set[str]:
    """By which the two know each other: one states the other's id, or else they share a URL."""
    warc = record.headers
    names = {
        warc.get("warc-record-id"),
        warc.get("warc-concurrent-to") or warc.get("warc-target-uri"),
    }
    return set(filter(None, names))
