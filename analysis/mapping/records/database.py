"""A table of the user's own SQL database."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.dialects.postgresql.base import PGInspector
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from linkcrawl.analysis.mapping.records.raw import Preset, RawTable, Row
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.errors import InputError

_FETCH_ROWS = 10_000


def database_table(source: RecordSource) -> RawTable:
    with connect(source) as connection:
        table, primary_key = find_table(connection, source)

    def rows() -> Iterator[Row]:
        order = [table.c[name] for name in primary_key]
        with connect(source) as connection:
            streaming = connection.execution_options(yield_per=_FETCH_ROWS)
            yield from streaming.execute(sql.select(table).order_by(*order))

    header = [column.name for column in table.c]
    has_id = any(name.lower() == "id" for name in header)
    preset = Preset(primary_key[0] if len(primary_key) == 1 and not has_id else None)
    return RawTable(f"The table {table.name}", header, rows, preset)


@contextmanager
def connect(source: RecordSource) -> Iterator[sql.Connection]:
    url = _url_of(source.location)
    try:
        engine = sql.create_engine(url, poolclass=sql.NullPool)
        with engine.connect() as connection:
            if engine.dialect.driver == "psycopg":
                from linkcrawl.analysis.mapping.records.postgres_times import read_any_time

                read_any_time(connection.connection.driver_connection)
            yield connection
    except ModuleNotFoundError as error:
        if error.name == "psycopg":  # one of our extras, which the command line explains
            raise
        raise InputError(f"{url.drivername} needs {error.name}, which is not installed.") from None
    except SQLAlchemyError as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise InputError(f"Cannot use the database {url.set(query={})}: {reason}") from error


def find_table(
    connection: sql.Connection, source: RecordSource
) -> tuple[sql.TableClause, list[str]]:
    """The table and its primary key. Its columns have no types, so values come as they are kept."""
    inspector = sql.inspect(connection)
    schema, name = None, source.table
    if name and name.partition(".")[0] in inspector.get_schema_names() and "." in name:
        schema, _, name = name.partition(".")
    tables = _relations(inspector, schema)
    fitting = [table for table in tables if table == name] or [
        table for table in tables if name is None or table.lower() == name.lower()
    ]
    if len(fitting) != 1:
        problem = f"There is no table {source.table!r}" if name else "Name a table with --table"
        raise InputError(f"{problem}. The database has: {', '.join(map(repr, tables)) or 'none'}.")
    names = [each["name"] for each in inspector.get_columns(fitting[0], schema)]
    primary_key = inspector.get_pk_constraint(fitting[0], schema)["constrained_columns"]
    return sql.table(fitting[0], *map(sql.column, names), schema=schema), primary_key


def _relations(inspector: sql.Inspector, schema: str | None) -> list[str]:
    """The names of all that can be read like a table."""
    names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
    with suppress(NotImplementedError):
        names += inspector.get_materialized_view_names(schema)
    if isinstance(inspector, PGInspector):
        names += inspector.get_foreign_table_names(schema)
    return sorted(names)


def _url_of(location: str) -> sql.URL:
    if "://" not in location:
        url = sql.URL.create("sqlite", database=location)
    elif location.lower().startswith(("http://", "https://", "ftp://")):
        raise InputError(f"Records are not downloaded. Save {location} and give the file's path.")
    else:
        try:
            url = sql.make_url(location.replace("postgres://", "postgresql://", 1))
        except (ArgumentError, ValueError):
            raise InputError(
                "--records is not a valid database URL, such as postgresql://user@host/name."
            ) from None
    # SQLite would make an empty database of a mistyped name.
    is_file = url.get_backend_name() == "sqlite" and "uri" not in url.query
    if is_file and not Path(url.database or "").is_file():
        raise InputError(f"There is no file {url.database}.")
    return url
