import pytest

from linkcrawl.analysis.mapping.records import RecordSource
from linkcrawl.analysis.mapping.records.joining import Additions, join

FOUND = Additions(["url"], {"1": ["http://a.test/ann"], "2": ["http://a.test/bo"]})


def joined(tmp_path, text, **options):
    (tmp_path / "records").write_text(text)
    columns, rows = join(RecordSource(str(tmp_path / "records"), "name"), FOUND, **options)
    return columns, list(rows)


def test_every_row_and_column_stays_even_without_ids(tmp_path):
    columns, rows = joined(tmp_path, "name,,name \nAnn,007,x\n\nBo,b,y\nCy,,\n")
    assert list(columns) == ["name", "column_2", "name_3", "url"]
    assert rows == [
        ["Ann", "007", "x", "http://a.test/ann"],
        ["Bo", "b", "y", "http://a.test/bo"],
        ["Cy", "", "", None],
    ]


def test_numbers_keep_their_type(tmp_path):
    columns, rows = joined(
        tmp_path, '{"id": 1, "name": "Ann", "h": 1.5, "x": 1}\n{"id": 3, "h": 2, "x": "a"}'
    )
    assert columns == {"id": int, "name": str, "h": float, "x": str, "url": str}
    assert rows == [[1, "Ann", 1.5, "1", "http://a.test/ann"], [3, None, 2, "a", None]]


@pytest.mark.parametrize(("overwrite", "first"), [(False, "mine"), (True, "http://a.test/ann")])
def test_a_filled_cell_is_replaced_only_when_asked(tmp_path, overwrite, first):
    columns, rows = joined(tmp_path, "id,name,URL\n1,Ann,mine\n2,Bo,\n", overwrite=overwrite)
    assert list(columns) == ["id", "name", "URL"]
    assert [row[2] for row in rows] == [first, "http://a.test/bo"]
