"""The tables. The migrations build the same ones, and the views over them.

Each crawl numbers its own URLs, blocks and texts from 0. An id is therefore an index into the
arrays of its graph, two crawls never contend for a row, and pruning one is a plain delete.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Final

import sqlalchemy as sa

from linkcrawl.pipelines.items import UrlState

VERSION_TABLE: Final = "linkcrawl_version"
# The depth of a URL that no known path reaches. A number, so that depths compare and sort alike
# on every database.
UNREACHED: Final = 1_000_000_000


class Stage(IntEnum):
    """`urls.stage`. It only rises, so the order in which news of a URL arrives does not matter."""

    LINKED = 0
    PASSED_OVER = 1  # no link to it was worth following so far; a later one may be
    QUEUED = 2
    SKIPPED = 3
    FAILED = 4
    FETCHED = 5


STATE_OF_STAGE: Final = (
    UrlState.LINKED,
    UrlState.SKIPPED,
    UrlState.QUEUED,
    UrlState.SKIPPED,
    UrlState.FAILED,
    UrlState.FETCHED,
)

metadata = sa.MetaData()


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _of_crawl(name: str, *columns: sa.Column[Any], narrow: bool = False) -> sa.Table:
    """A table keyed by crawl and id. SQLite keeps `narrow` rows in the key's own tree."""
    return sa.Table(
        name,
        metadata,
        sa.Column("crawl_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *columns,
        sqlite_with_rowid=not narrow,
    )


crawls = sa.Table(
    "crawls",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *_required(sa.Text, "kind", "start_urls", "options", "state", "counters", "note", "warning"),
    *_required(sa.Double, "started_at"),
    sa.Column("ended_at", sa.Double),
    # Rises with each write, which tells a writer that its caches have missed another's.
    *_required(sa.BigInteger, "commits"),
    sqlite_autoincrement=True,  # A pruned crawl's number is never used again.
)

urls = _of_crawl(
    "urls",
    *_required(sa.Text, "url"),
    *_required(sa.BigInteger, "digest"),  # of the page key, so all spellings of a page share it
    *_required(sa.SmallInteger, "stage"),
    *_required(sa.Integer, "depth"),
    sa.Column("reason", sa.Text),
    sa.Column("failed_status", sa.Integer),  # of the last failure, if the server gave one
    narrow=True,
)
# Led by the crawl, it would look as good as the key to a planner that has not seen that crawl yet.
sa.Index("urls_by_digest", urls.c.digest, urls.c.crawl_id)
_IS_QUEUED = sa.text(f"stage = {Stage.QUEUED:d}")
sa.Index(
    "frontier",
    urls.c.crawl_id,
    urls.c.depth,
    urls.c.id,
    sqlite_where=_IS_QUEUED,
    postgresql_where=_IS_QUEUED,
)

# `responses`, `contents`, `bodies` and `aliases` take the id of their URL.
responses = _of_crawl(
    "responses",
    *_required(sa.Integer, "status"),
    *_required(sa.Text, "content_type"),
    sa.Column("redirect_id", sa.Integer),
    sa.Column("canonical_id", sa.Integer),
    *_required(sa.Text, "title", "heading"),
    *_required(sa.BigInteger, "template", "text_digest"),
    *_required(sa.Double, "fetched_at"),
    *_required(sa.SmallInteger, "marked"),
    *_required(sa.Integer, "malformed_links", "link_count"),
    *_required(sa.Text, "blocks"),  # JSON: block ids in page order
)
contents = _of_crawl("contents", *_required(sa.Text, "data"), *_required(sa.LargeBinary, "text"))
bodies = _of_crawl(
    "bodies", *_required(sa.Text, "encoding", "validators"), *_required(sa.LargeBinary, "body")
)
aliases = _of_crawl("aliases", *_required(sa.Integer, "page_id"), narrow=True)

blocks = _of_crawl(
    "blocks",
    *_required(sa.BigInteger, "digest"),
    *_required(sa.Text, "links"),  # JSON: [URL id, anchor id, place id, card id] for each link
)
sa.Index("blocks_by_digest", blocks.c.digest, blocks.c.crawl_id)

anchors = _of_crawl(
    "anchors",
    *_required(sa.Text, "text"),
    sa.Column("label", sa.Text),  # NULL when it equals the text
    sa.Column("number", sa.BigInteger),
    *_required(sa.Text, "alt", "title"),
    narrow=True,
)
places = _of_crawl(
    "places",
    *_required(sa.Text, "path", "heading", "caption", "rel"),
    *_required(sa.Integer, "flags"),
    *_required(sa.Text, "section"),
    narrow=True,
)
cards = _of_crawl("cards", *_required(sa.Text, "texts"), narrow=True)

# What an analysis would otherwise work out again from the bodies. It may be emptied at any time.
readings = _of_crawl(
    "readings", *_required(sa.BigInteger, "digest"), *_required(sa.LargeBinary, "reading")
)
sa.Index("readings_by_digest", readings.c.digest, readings.c.crawl_id)

GRAPH_TABLES: Final = (
    *(urls, responses, contents, bodies, aliases),
    *(blocks, anchors, places, cards, readings),
)

outcomes = sa.Table(
    "outcomes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *_required(sa.Integer, "crawl_id"),
    *_required(sa.Text, "job", "method", "options", "notes", "summary"),
    *_required(sa.LargeBinary, "details"),
    *_required(sa.Double, "saved_at"),
)


def _of_outcome(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("outcome_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        *columns,
    )


attribute_rows = _of_outcome(
    "attribute_rows",
    *_required(sa.Text, "url", "attribute", "value", "source"),
    *_required(sa.Double, "confidence"),
    *_required(sa.Text, "evidence"),
)
mapping_rows = _of_outcome(
    "mapping_rows",
    *_required(sa.Text, "url", "record_id", "record", "status"),
    *_required(sa.Double, "confidence"),
    *_required(sa.Text, "evidence", "profile", "candidates"),
)
