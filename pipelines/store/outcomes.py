"""The saved results of the two jobs."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from itertools import count, repeat
from typing import Any, Final

import sqlalchemy as sa

from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.schema import attribute_rows, mapping_rows, outcomes
from linkcrawl.pipelines.store.serialisation import clean, compress, decompress, to_json

_ROWS_AT_ONCE: Final = 5_000
_JOBS: Final[dict[str, tuple[sa.Table, type[AttributeRow] | type[MappingRow]]]] = {
    "attributes": (attribute_rows, AttributeRow),
    "map": (mapping_rows, MappingRow),
}


def save_outcome(session: Session, crawl_id: int, job: str, outcome: Outcome[Any]) -> None:
    """Keep an outcome, in place of the crawl's earlier one by the same job and method."""
    table, _ = _JOBS[job]
    delete_outcomes(session, crawl_id, outcomes.c.job == job, outcomes.c.method == outcome.method)
    statement = outcomes.insert().values(
        crawl_id=crawl_id,
        job=job,
        method=outcome.method,
        options=to_json(outcome.options),
        notes=to_json(outcome.notes),
        summary=to_json(outcome.summary),
        details=compress(to_json(outcome.details).encode()),
        saved_at=time.time(),
    )
    outcome_id = session.connection.execute(statement.returning(outcomes.c.id)).scalar_one()
    for start in range(0, len(outcome.rows), _ROWS_AT_ONCE):
        columns = map(_storable, zip(*outcome.rows[start : start + _ROWS_AT_ONCE], strict=True))
        session.insert(table, list(zip(repeat(outcome_id), count(start), *columns)))


def _storable(column: tuple[Any, ...]) -> Iterable[Any]:
    """Most cells repeat, such as a value's evidence, so each is converted once."""
    stored = {cell: clean(cell) if isinstance(cell, str) else float(cell) for cell in set(column)}
    return map(stored.__getitem__, column)


def load_outcome(
    session: Session, crawl_id: int, job: str, method: str | None
) -> Outcome[Any] | None:
    table, row_type = _JOBS[job]
    statement = outcomes.select().where(outcomes.c.crawl_id == crawl_id, outcomes.c.job == job)
    if method is not None:
        statement = statement.where(outcomes.c.method == method)
    saved = session.connection.execute(statement.order_by(outcomes.c.id.desc()).limit(1)).first()
    if saved is None:
        return None
    rows = session.query(
        f"SELECT {', '.join(row_type._fields)} FROM {table.name}"
        " WHERE outcome_id = ? ORDER BY position",
        saved.id,
    )
    typed: list[Any] = [row_type(*row) for row in rows]
    return Outcome(
        saved.method,
        typed,
        json.loads(saved.options),
        json.loads(saved.notes),
        json.loads(saved.summary),
        json.loads(decompress(saved.details)),
        saved.saved_at,
    )


def delete_outcomes(session: Session, crawl_id: int, *conditions: sa.ColumnElement[bool]) -> None:
    conditions = (outcomes.c.crawl_id == crawl_id, *conditions)
    doomed = sa.select(outcomes.c.id).where(*conditions)
    for table, _ in _JOBS.values():
        session.connection.execute(table.delete().where(table.c.outcome_id.in_(doomed)))
    session.connection.execute(outcomes.delete().where(*conditions))
