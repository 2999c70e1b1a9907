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
    new: str  # empty for a rejected page that no other replaces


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
        written, kept = [], []
        for key, present in _rows(connection, table, id_column, columns, additions, not dry_run):
            to_write, to_keep = _changes(cell_text(key), columns, present, additions, overwrite)
            written += [(key, change) for change in to_write]
            kept += to_keep
        if not dry_run:
            for name in added:
                _add_column(connection, table, name)
            _update(connection, table, id_column, written)
            connection.commit()
    return WriteBack(table.name, added, [change for _, change in written], kept)


def _rows(
    connection: sql.Connection,
    table: sql.TableClause,
    id_column: str,
    columns: Sequence[str],
    additions: Additions,
    lock: bool,
) -> Iterator[tuple[Any, list[str]]]:
    """The rows that may change: each one's id as the database keeps it, and its present cells."""
    present = [table.c.get(name, sql.null()) for name in columns]
    pages = connection.execute(sql.select(table.c[id_column], present[0]).select_from(table))
    keys = [
        key
        for key, url in pages
        if cell_text(key) in additions.by_record or (url and additions.rejected)
    ]
    for key in keys:
        query = sql.select(*present).select_from(table).where(_is(table.c[id_column], key))
        rows = connection.execute(query.with_for_update() if lock else query).all()
        if len(rows) != 1:
            raise InputError(
                f"{len(rows)} rows have the id {cell_text(key)!r}. Nothing was written."
            )
        yield key, list(map(cell_text, rows[0]))


def _changes(
    record_id: str,
    columns: Sequence[str],
    present: Sequence[str],
    additions: Additions,
    overwrite: bool,
) -> tuple[list[Change], list[Change]]:
    """One row's cells to write, and those that differ from what was found but stay."""
    allowed, wanted = (additions.cells(record_id, present, each) for each in (overwrite, True))
    written: list[Change] = []
    kept: list[Change] = []
    for column, old, new, found in zip(columns, present, allowed, wanted, strict=True):
        if found is not None:
            (kept if new is None else written).append(Change(record_id, column, old, found))
    return written, kept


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
        connection.execute(sql.update(table).where(row).values({change.column: change.new or None}))


def _is(column: sql.ColumnElement[Any], key: Any) -> sql.ColumnElement[bool]:
    """Compare without a cast, so that the database reads the key as its column's own type."""
    return column == sql.type_coerce(key, sql.types.NullType())
