"""Adding the mapped pages to the user's own SQL table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sql

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.database import connect, database_table, find_table
from linkcrawl.analysis.mapping.records.joining import Additions
from linkcrawl.analysis.mapping.records.roles import find_id_column
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.errors import InputError


class Change(NamedTuple):
    """One cell that differs from what was found."""

    record_id: str
    column: str
    old: str
    new: str


class WriteBack(NamedTuple):
    """What was done to the table, or in a dry run would be."""

    table: str
    added_columns: list[str]
    written: list[Change]
    kept: list[Change]  # filled cells that were left as they are


def check_write_back(source: RecordSource) -> None:
    """Refuse a source that could not be written to, before any long work."""
    if not source.is_database:
        raise InputError(
            f"--write-back is for an SQL table, and {source.location} is a file. "
            "--joined FILE writes a copy of it with the new columns."
        )
    if find_id_column(database_table(source), source) is None:
        raise InputError("--write-back must be able to find each row. Give --id-column.")


def write_back(
    source: RecordSource, additions: Additions, *, overwrite: bool = False, dry_run: bool = False
) -> WriteBack:
    """Add the missing columns and fill their empty cells, in one transaction."""
    check_write_back(source)
    layout = database_table(source)
    id_position = find_id_column(layout, source)
    assert id_position is not None
    id_column = layout.header[id_position]
    columns = [
        name if (found := layout.find(name)) is None else layout.header[found]
        for name in additions.columns
    ]
    added = [name for name in columns if name not in layout.header]
    with connect(source) as connection:
        if connection.dialect.name == "sqlite" and not dry_run:
            # Python's driver would commit ALTER TABLE at once, outside any transaction.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        table, _ = find_table(connection, source)
        changes = list(_changes(connection, table, id_column, columns, additions, lock=not dry_run))
        written = [(key, change) for key, change in changes if overwrite or not change.old]
        if not dry_run:
            for name in added:
                _add_column(connection, table, name)
            _update(connection, table, id_column, written)
            connection.commit()
    kept = [] if overwrite else [change for _, change in changes if change.old]
    return WriteBack(table.name, added, [change for _, change in written], kept)


def _changes(
    connection: sql.Connection,
    table: sql.TableClause,
    id_column: str,
    columns: Sequence[str],
    additions: Additions,
    *,
    lock: bool,
) -> Iterator[tuple[Any, Change]]:
    """Each differing cell, with its row's id as the database keeps it."""
    all_keys = connection.scalars(sql.select(table.c[id_column]))
    keys = [key for key in all_keys if cell_text(key) in additions.by_record]
    present = [table.c.get(name, sql.null()) for name in columns]
    for key in keys:
        query = sql.select(*present).select_from(table).where(_is(table.c[id_column], key))
        rows = connection.execute(query.with_for_update() if lock else query).all()
        record_id = cell_text(key)
        if len(rows) != 1:
            raise InputError(f"{len(rows)} rows have the id {record_id!r}. Nothing was written.")
        for name, old, new in zip(columns, rows[0], additions.by_record[record_id], strict=True):
            if new and cell_text(old) != new:
                yield key, Change(record_id, name, cell_text(old), new)


def _add_column(connection: sql.Connection, table: sql.TableClause, name: str) -> None:
    preparer = connection.dialect.identifier_preparer
    target = ".".join(preparer.quote(part) for part in (table.schema, table.name) if part)
    text_type = sql.Text().compile(connection.dialect)
    connection.exec_driver_sql(f"ALTER TABLE {target} ADD {preparer.quote(name)} {text_type}")
    table.append_column(sql.column(name))


def _update(
    connection: sql.Connection,
    table: sql.TableClause,
    id_column: str,
    changes: Sequence[tuple[Any, Change]],
) -> None:
    for key, change in changes:
        row = _is(table.c[id_column], key)
        connection.execute(sql.update(table).where(row).values({change.column: change.new}))


def _is(column: sql.ColumnElement[Any], key: Any) -> sql.ColumnElement[bool]:
    """Compare without a cast, so that the database reads the key as its column's own type."""
    return column == sql.type_coerce(key, sql.types.NullType())
