"""Creating a store, and refusing what is not one."""

import os
import sqlite3
import subprocess
import sys
import traceback
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import linkcrawl
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.store import Store, StoreError, migrations, schema
from linkcrawl.pipelines.store.database import Database
from linkcrawl.pipelines.store.location import Location
from tests.support.services import POSTGRES_PASSWORD, free_port
from tests.support.stores import at, fill, page_at


def execute(location: str | Path, sql: str) -> None:
    database = Database(Location.parse(location))
    with database.engine.begin() as connection:
        connection.exec_driver_sql(sql)
    database.engine.dispose()


def test_the_migrations_build_the_tables(store: Store, store_location: str) -> None:
    database = Database(Location.parse(store_location))
    with database.engine.connect() as connection:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []
        inspector = sa.inspect(connection)
        assert sorted(inspector.get_view_names()) == ["links", "pages"]
        for name, table in schema.metadata.tables.items():
            assert [column["name"] for column in inspector.get_columns(name)] == table.c.keys()
    database.engine.dispose()


def test_every_migration_is_listed() -> None:
    scripts = ScriptDirectory(Path(migrations.__file__).parent).walk_revisions()
    assert tuple(script.revision for script in scripts) == migrations.REVISIONS[::-1]


def test_a_store_can_be_created_from_a_zipped_egg(tmp_path: Path) -> None:
    package = Path(linkcrawl.__file__).parent
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for source in (package / "__init__.py", *(package / "pipelines").rglob("*.py")):
            egg.write(source, source.relative_to(package.parent))
    script = (
        "import linkcrawl.pipelines.store as s; "
        "s.Store.open('new.db', True).close(); print(s.__file__)"
    )
    environment = {**os.environ, "PYTHONPATH": "project.egg"}
    used = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert b"project.egg" in used
    with closing(sqlite3.connect(tmp_path / "new.db")) as connection:
        assert connection.execute("SELECT count(*) FROM links").fetchall() == [(0,)]
        assert connection.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def test_reading_creates_no_store(store_location: str, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="There is no store at"):
        Store.open(store_location)
    assert list(tmp_path.iterdir()) == []


def test_a_newer_store_is_refused(store: Store, store_location: str) -> None:
    execute(store_location, "UPDATE linkcrawl_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer version of linkcrawl"):
        Store.open(store_location, create=True)


def as_text(path: Path) -> None:
    path.write_text("name,year\n" * 500)


def as_other_database(path: Path) -> None:
    path.unlink()
    execute(path, "CREATE TABLE people (name TEXT)")


def as_newer(path: Path) -> None:
    execute(path, "UPDATE linkcrawl_version SET version_num = '9999'")


def cut_short(path: Path) -> None:
    os.truncate(path, path.stat().st_size // 2)


def overwritten(path: Path) -> None:
    with path.open("r+b") as file:
        file.seek(-8192, os.SEEK_END)
        file.write(b"\xff" * 8192)


def without_a_table(path: Path) -> None:
    execute(path, "DROP TABLE outcomes")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (as_text, "not a linkcrawl store"),
        (as_other_database, "another program's database"),
        (as_newer, "newer version"),
        (cut_short, "is corrupt"),
        (overwritten, "is corrupt"),
        (without_a_table, "is corrupt"),
    ],
)
def test_a_bad_file_is_explained_and_left_untouched(
    tmp_path: Path, spoil: Callable[[Path], None], message: str
) -> None:
    path = tmp_path / "linkcrawl.db"
    with Store.open(path, create=True) as store:
        fill(store, [page_at(f"/{n}", f"/{n}/more") for n in range(300)])
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message), Store.open(path, create=True) as store:
        store.create_crawl("site", [at("/")])
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "damage", ["UPDATE blocks SET links = '[[1,'", "DELETE FROM blocks", "DELETE FROM urls"]
)
def test_rows_that_make_no_sense_are_reported(tmp_path: Path, damage: str) -> None:
    with Store.open(tmp_path / "linkcrawl.db", create=True) as store:
        crawl = fill(store, [page_at("/", "/a")])
        execute(tmp_path / "linkcrawl.db", damage)
        with pytest.raises(InputError, match="is corrupt"):
            list(store.reader(crawl).pages())
        with pytest.raises(InputError, match="is corrupt"):
            store.reader(crawl).graph().links_of([0])


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("", "needs a file name"),
        ("sqlite://", "needs a file name"),
        (".", "is not a file"),
        ("mysql://me:hunter2@db.test/x", "not 'mysql'"),
        ("postgresql://me:hunter2@db.test:port/x", "malformed"),
        ("://me:hunter2", "malformed"),
    ],
)
def test_a_bad_location_is_explained(location: str, message: str) -> None:
    with pytest.raises(InputError, match=message) as raised:
        Store.open(location, create=True)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("form", ["me:hunter2@{}/db", "me@{}/db?password=hunter2"])
def test_a_server_that_is_down_is_named_without_its_password(form: str) -> None:
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(StoreError, match=f"postgresql://me@{address}/db: .*refused") as raised:
        Store.open("postgresql://" + form.format(address))
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.services
def test_a_wrong_password_is_not_repeated(postgres_url: str) -> None:
    with pytest.raises(StoreError, match="password authentication failed") as raised:
        Store.open(postgres_url.replace(POSTGRES_PASSWORD, "hunter2"))
    assert "hunter2" not in str(raised.value)


@pytest.mark.services
def test_a_database_is_shared_only_with_tables_of_other_names(postgres_url: str) -> None:
    execute(postgres_url, "CREATE TABLE pages (name TEXT)")
    with pytest.raises(InputError, match="table 'pages' is in the way"):
        Store.open(postgres_url, create=True)
    execute(postgres_url, "ALTER TABLE pages RENAME TO people")
    with Store.open(postgres_url, create=True) as store:
        assert store.crawls() == []
        assert POSTGRES_PASSWORD not in store.name
