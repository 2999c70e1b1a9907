from datetime import date, timedelta

import psycopg
import pytest

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from linkcrawl.analysis.mapping.records.formats import open_source

pytestmark = pytest.mark.services


def test_times_that_python_lacks_come_as_text(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute(
            "CREATE TABLE staff (id int PRIMARY KEY, until date, seen timestamptz, leave interval);"
            "INSERT INTO staff VALUES (1, 'infinity', '-infinity', '2 days'),"
            " (2, '2031-05-04', NULL, NULL), (3, '0044-03-15 BC', NULL, NULL)"
        )
    assert list(map(tuple, open_source(RecordSource(postgres_url)).rows())) == [
        (1, "infinity", "-infinity", timedelta(days=2)),
        (2, date(2031, 5, 4), None, None),
        (3, "0044-03-15 BC", None, None),
    ]


def test_a_materialised_view_is_a_table(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE MATERIALIZED VIEW staff AS SELECT 7 AS id, 'Ann' AS name")
    records = load_records(RecordSource(postgres_url, "name", table="public.staff"))
    assert (list(records.ids), list(records.names)) == (["7"], ["Ann"])
