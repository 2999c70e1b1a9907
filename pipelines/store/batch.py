"""Turning a batch of pages into rows, inside one transaction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

import sqlalchemy as sa

from linkcrawl.pipelines.items import Block, Page
from linkcrawl.pipelines.store import schema, serialisation
from linkcrawl.pipelines.store.caches import Recent
from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.depths import spread_depths
from linkcrawl.pipelines.store.dictionaries import Dictionary
from linkcrawl.pipelines.store.nodes import Node, Nodes
from linkcrawl.pipelines.store.schema import UNREACHED, Stage
from linkcrawl.pipelines.store.serialisation import Row, clean

_BLOCK_GENERATION: Final = 50_000
_FETCHED: Final = int(Stage.FETCHED)


@dataclass
class Batch:
    """What will commit together."""

    pages: dict[str, Page] = field(default_factory=dict)
    marks: list[tuple[str, int, str | None]] = field(default_factory=list)  # URL, stage, reason
    failed_statuses: dict[str, int | None] = field(default_factory=dict)
    starts: list[str] = field(default_factory=list)
    readings: dict[int, bytes] = field(default_factory=dict)  # by digest

    def __bool__(self) -> bool:
        return bool(self.pages or self.marks or self.readings)


@dataclass(slots=True)
class _StoredBlock:
    id: int
    depth: int = UNREACHED  # its targets are known to lie no deeper than this


class BatchWriter:
    """Writes the batches of one crawl. After a failed transaction it must not be used again."""

    def __init__(self, crawl_id: int) -> None:
        self._crawl_id = crawl_id
        self._nodes = Nodes(crawl_id)
        self._blocks: Recent[int, _StoredBlock] = Recent(_BLOCK_GENERATION)
        self._next_block_id = 0
        self._anchors = Dictionary(
            schema.anchors, crawl_id, serialisation.anchor_row, serialisation.anchor_of
        )
        self._places = Dictionary(
            schema.places, crawl_id, serialisation.place_row, serialisation.place_of
        )
        self._cards = Dictionary(
            schema.cards, crawl_id, serialisation.card_row, serialisation.card_of
        )

    def catch_up(self, session: Session) -> None:
        """Take note of writes that did not go through this object."""
        self._nodes.catch_up(session)
        for dictionary in (self._anchors, self._places, self._cards):
            dictionary.catch_up(session)
        next_id = session.next_id(schema.blocks, self._crawl_id)
        self._blocks.forgetful |= next_id != self._next_block_id
        self._next_block_id = next_id

    def write(self, session: Session, batch: Batch) -> None:
        pages = list(batch.pages.values())
        fresh = self._fresh_blocks(session, pages)
        self._nodes.load(session, _mentioned_urls(batch, fresh.values()))
        targets = self._insert_blocks(session, list(fresh.values()))
        self._insert_pages(session, pages)
        self._insert_readings(session, batch.readings)
        by_url = self._nodes.by_url
        for url, stage, reason in batch.marks:
            self._nodes.advance(by_url[url], stage, reason)
        unsettled = self._nodes.reach([by_url[url] for url in batch.starts], 0)
        for page in pages:
            unsettled += self._pass_depth_on(page, targets)
        failures = [(s, self._crawl_id, by_url[url].id) for url, s in batch.failed_statuses.items()]
        self._nodes.save(session)
        sql = "UPDATE urls SET failed_status = ? WHERE crawl_id = ? AND id = ?"
        session.change_each(sql, failures)
        spread_depths(session, self._crawl_id, self._nodes, unsettled)
        self._blocks.trim()

    def _fresh_blocks(self, session: Session, pages: list[Page]) -> dict[int, Block]:
        known = self._blocks
        fresh = {b.key: b for page in pages for b in page.blocks if known[b.key] is None}
        if known.forgetful:
            rows = session.query_among("blocks", ("digest", "id"), self._crawl_id, fresh, "digest")
            for key, block_id in rows:
                known[key] = _StoredBlock(block_id)
                del fresh[key]
        return fresh

    def _insert_blocks(self, session: Session, blocks: list[Block]) -> dict[int, list[Node]]:
        """Store new blocks, and give the targets of each by its key."""
        links = [link for block in blocks for link in block.links]
        by_url = self._nodes.by_url
        nodes = [by_url[link[0]] for link in links]
        spelled = [
            f"[{node.id},{anchor},{place},{card}]"
            for node, anchor, place, card in zip(
                nodes,
                self._anchors.intern(session, [link[1] for link in links]),
                self._places.intern(session, [link[2] for link in links]),
                self._cards.intern(session, [link[3] for link in links]),
                strict=True,
            )
        ]
        rows, targets, start = [], {}, 0
        for block_id, (key, block_links) in enumerate(blocks, self._next_block_id):
            stop = start + len(block_links)
            rows.append((self._crawl_id, block_id, key, f"[{','.join(spelled[start:stop])}]"))
            self._blocks[key] = _StoredBlock(block_id)
            targets[key] = nodes[start:stop]
            start = stop
        self._next_block_id += len(blocks)
        session.insert(schema.blocks, rows)
        return targets

    def _insert_pages(self, session: Session, pages: list[Page]) -> None:
        responses, contents, bodies, replaced = [], [], [], []
        for page in pages:
            node = self._nodes.by_url[page.url]
            key = (self._crawl_id, node.id)
            if node.stage == _FETCHED:
                replaced.append(key)
            text = serialisation.to_utf8(page.text)
            responses.append(key + self._response_row(page, serialisation.digest(text)))
            data = serialisation.to_json(page.data) if page.data else "{}"
            contents.append((*key, data, serialisation.compress(text)))
            if page.body:
                validators = serialisation.to_json(page.validators)
                bodies.append((*key, page.encoding, validators, serialisation.compress(page.body)))
        tables: dict[sa.Table, Sequence[Row]] = {
            schema.responses: responses,
            schema.contents: contents,
            schema.bodies: bodies,
        }
        for table, rows in tables.items():
            session.change_each(f"DELETE FROM {table.name} WHERE crawl_id = ? AND id = ?", replaced)
            session.insert(table, rows)

    def _insert_readings(self, session: Session, readings: dict[int, bytes]) -> None:
        if readings:
            numbered = enumerate(readings.items(), session.next_id(schema.readings, self._crawl_id))
            rows = [
                (self._crawl_id, n, key, serialisation.compress(data))
                for n, (key, data) in numbered
            ]
            session.insert(schema.readings, rows)

    def _response_row(self, page: Page, text_digest: int) -> Row:
        by_url = self._nodes.by_url
        return (
            page.status,
            clean(page.content_type),
            by_url[page.redirect].id if page.redirect else None,
            by_url[page.canonical].id if page.canonical else None,
            clean(page.title),
            clean(page.heading),
            page.template,
            text_digest,
            page.fetched_at,
            int(page.marked),
            page.malformed_links,
            sum([len(block.links) for block in page.blocks]),
            f"[{','.join([str(self._blocks[block.key].id) for block in page.blocks])}]",
        )

    def _pass_depth_on(self, page: Page, targets: dict[int, list[Node]]) -> list[Node]:
        """Mark a page fetched and lower its targets. Gives the pages that must pass theirs on."""
        nodes = self._nodes
        node = nodes.by_url[page.url]
        nodes.advance(node, _FETCHED)
        unsettled = nodes.reach([nodes.by_url[page.redirect]], node.depth) if page.redirect else []
        depth = node.depth + 1
        for block in page.blocks:
            stored = self._blocks[block.key]
            if depth < stored.depth:
                stored.depth = depth
                if block.key in targets:
                    unsettled += nodes.reach(targets[block.key], depth)
                else:
                    unsettled.append(node)
        return unsettled


def _mentioned_urls(batch: Batch, fresh: Iterable[Block]) -> Iterator[str]:
    yield from batch.starts
    for page in batch.pages.values():
        yield from filter(None, (page.url, page.redirect, page.canonical))
    yield from [link[0] for block in fresh for link in block.links]
    yield from [mark[0] for mark in batch.marks]
