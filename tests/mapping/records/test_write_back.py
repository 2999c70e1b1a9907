import pytest
import sqlalchemy as sql

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from linkcrawl.analysis.mapping.records.joining import Additions
from linkcrawl.analysis.mapping.records.write_back import Change, write_back
from linkcrawl.pipelines.errors import InputError

FOUND = Additions(["url", "email"], {"1": ["http://a.test/", "a@a.test"], "2": ["http://b/'", ""]})
BEFORE = [(1, "Ann", "mine"), (2, "Bo", None), (3, "Cy", None)]


class Database:
    def __init__(self, url):
        self.engine = sql.create_engine(url, poolclass=sql.NullPool)
        self.source = RecordSource(url, "name", table="our staff")

    def run(self, *statements):
        with self.engine.begin() as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)

    def rows(self):
        with self.engine.connect() as connection:
            return connection.exec_driver_sql('SELECT * FROM "Our Staff" ORDER BY 1').all()


@pytest.fixture
def database(store_location):
    database = Database(
        store_location if "://" in store_location else f"sqlite:///{store_location}"
    )
    database.run(
        'CREATE TABLE "Our Staff" (number INTEGER PRIMARY KEY, name TEXT, "URL" TEXT, '
        """CHECK ("URL" != 'refused'))""",
        """INSERT INTO "Our Staff" VALUES (1, 'Ann', 'mine'), (2, 'Bo', NULL), (3, 'Cy', NULL)""",
        "CREATE TABLE rooms (name TEXT)",
    )
    return database


def test_the_primary_key_is_the_id(database):
    records = load_records(database.source)
    assert (list(records.ids), list(records.names)) == (["1", "2", "3"], ["Ann", "Bo", "Cy"])


def test_columns_are_added_and_only_empty_cells_filled(database):
    done = write_back(database.source, FOUND)
    assert database.rows() == [
        (1, "Ann", "mine", "a@a.test"),
        (2, "Bo", "http://b/'", None),
        (3, "Cy", None, None),
    ]
    assert done.added_columns == ["email"]
    assert done.kept == [Change("1", "URL", "mine", "http://a.test/")]
    assert write_back(database.source, FOUND).written == []


def test_overwrite(database):
    write_back(database.source, FOUND, overwrite=True)
    assert database.rows()[0][2] == "http://a.test/"


def test_a_dry_run_foretells_the_changes_and_makes_none(database):
    foretold = write_back(database.source, FOUND, dry_run=True)
    assert database.rows() == BEFORE
    assert foretold == write_back(database.source, FOUND)


def test_a_failure_undoes_everything(database):
    refused = Additions(FOUND.columns, {**FOUND.by_record, "3": ["refused", ""]})
    with pytest.raises(InputError, match=r"(?i)check constraint"):
        write_back(database.source, refused)
    assert database.rows() == BEFORE


def test_a_table_without_ids_is_refused(database):
    with pytest.raises(InputError, match="--id-column"):
        write_back(RecordSource(database.source.location, table="rooms"), FOUND)


@pytest.mark.parametrize("table", [None, "people"])
def test_a_wrong_table_lists_the_real_ones(database, table):
    with pytest.raises(InputError, match="has: 'Our Staff', 'rooms'"):
        load_records(RecordSource(database.source.location, table=table))


def test_a_mistyped_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        load_records(RecordSource(f"sqlite:///{tmp_path}/typo.db"))
    assert not list(tmp_path.iterdir())
