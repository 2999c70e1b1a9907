"""A writer's view of the `urls` table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from linkcrawl.pipelines.store.caches import Recent
from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.schema import UNREACHED, Stage, urls
from linkcrawl.pipelines.store.serialisation import clean, url_digest

# Two generations take about 50 MB.
_GENERATION: Final = 75_000
_COLUMNS: Final = ("url", "id", "stage", "depth", "reason")


@dataclass(slots=True)
class Node:
    id: int
    stage: int = 0
    depth: int = UNREACHED
    reason: str | None = None


class Nodes:
    """Loads or creates the URLs that one commit needs, and saves what it changes in them."""

    def __init__(self, crawl_id: int) -> None:
        self._crawl_id = crawl_id
        self.by_url: Recent[str, Node] = Recent(_GENERATION)
        self._next_id = 0
        self._first_new_id = 0
        self._new: list[tuple[str, int, Node]] = []
        self._changed: dict[int, Node] = {}

    def catch_up(self, session: Session) -> None:
        """Distrust what is remembered, since someone else has written."""
        self._first_new_id = self._next_id = session.next_id(urls, self._crawl_id)
        if self._next_id:
            self.by_url.forget()

    def load(self, session: Session, wanted: Iterable[str]) -> None:
        """Put these URLs in `by_url`. New ones are numbered in the order given."""
        by_url = self.by_url
        unknown = {url: url_digest(url) for url in by_url.missing(wanted)}
        if by_url.forgetful:
            rows = session.query_among("urls", _COLUMNS, self._crawl_id, unknown.values(), "digest")
            for url, *fields in rows:
                if unknown.pop(url, None) is not None:
                    by_url[url] = Node(*fields)
        new = [
            (url, digest, Node(number))
            for number, (url, digest) in enumerate(unknown.items(), self._next_id)
        ]
        by_url.update({url: node for url, _, node in new})
        self._new += new
        self._next_id += len(new)

    def load_ids(self, session: Session, ids: Iterable[int]) -> list[Node]:
        """The nodes with these ids, which must have been saved."""
        nodes = []
        for url, *fields in session.query_among("urls", _COLUMNS, self._crawl_id, ids):
            node: Node | None = self.by_url[url]
            nodes.append(node or Node(*fields))
        return nodes

    def advance(self, node: Node, stage: int, reason: str | None = None) -> None:
        if stage > node.stage or (stage == node.stage == Stage.FAILED):
            node.stage = stage
            node.reason = reason and clean(reason)
            if node.id < self._first_new_id:
                self._changed[node.id] = node

    def reach(self, nodes: Iterable[Node], depth: int) -> list[Node]:
        """Lower these nodes to `depth`. Gives the fetched ones that moved: their links follow."""
        moved = []
        for node in nodes:
            if depth < node.depth:
                node.depth = depth
                if node.id < self._first_new_id:
                    self._changed[node.id] = node
                if node.stage == Stage.FETCHED:
                    moved.append(node)
        return moved

    def save(self, session: Session) -> None:
        crawl_id = self._crawl_id
        session.insert(
            urls,
            [
                (crawl_id, node.id, clean(url), digest, node.stage, node.depth, node.reason, None)
                for url, digest, node in self._new
            ],
        )
        session.change_each(
            "UPDATE urls SET stage = ?, depth = ?, reason = ? WHERE crawl_id = ? AND id = ?",
            [(n.stage, n.depth, n.reason, crawl_id, n.id) for n in self._changed.values()],
        )
        self._new = []
        self._changed = {}
        self._first_new_id = self._next_id
        self.by_url.trim()
