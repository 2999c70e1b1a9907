import csv
from datetime import date, datetime, time

import openpyxl
import pytest
from pyarrow import parquet

from linkcrawl.analysis.mapping.records import RecordSource
from linkcrawl.analysis.mapping.records.joining import Additions, join
from linkcrawl.output import write_rows

FOUND = Additions(["url"], {"1": ["http://a.test/ann"], "2": ["http://a.test/bo"]})


def joined(tmp_path, text, name="records.csv", **options):
    (tmp_path / name).write_text(text)
    columns, rows = join(RecordSource(str(tmp_path / name), "name"), FOUND, **options)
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
        tmp_path,
        '{"id": 1, "name": "Ann", "h": 1.5, "x": 1}\n{"id": 3, "h": 2, "x": "a"}',
        "a.jsonl",
    )
    assert columns == {"id": int, "name": str, "h": float, "x": object, "url": str}
    assert rows == [[1, "Ann", 1.5, 1, "http://a.test/ann"], [3, None, 2, "a", None]]


@pytest.mark.parametrize(("overwrite", "first"), [(False, "mine"), (True, "http://a.test/ann")])
def test_a_filled_cell_is_replaced_only_when_asked(tmp_path, overwrite, first):
    columns, rows = joined(tmp_path, "id,name,URL\n1,Ann,mine\n2,Bo,\n", overwrite=overwrite)
    assert list(columns) == ["id", "name", "URL"]
    assert [row[2] for row in rows] == [first, "http://a.test/bo"]


def test_a_workbooks_dates_stay_dates(tmp_path):
    midnight, noon = datetime(2021, 3, 4), datetime(2021, 3, 4, 12, 30)
    rows = [(1, "Ann", midnight, noon, time(9), midnight), (2, "Bo", None, midnight, None, "soon")]
    workbook = openpyxl.Workbook()
    for row in ["id", "name", "born", "seen", "starts", "leaves"], *rows:
        workbook.active.append(row)
    workbook.save(tmp_path / "in.xlsx")
    for name in "out.xlsx", "out.parquet", "out.csv":
        write_rows(*join(RecordSource(tmp_path / "in.xlsx", "name"), FOUND), tmp_path / name)
    written = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[:-1] for row in written[1:]] == rows
    ann, bo = parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert (ann["born"], ann["starts"], bo["seen"]) == (date(2021, 3, 4), time(9), midnight)
    assert "1,Ann,2021-03-04,2021-03-04 12:30:00,09:00:00," in (tmp_path / "out.csv").read_text()


def test_the_users_own_text_comes_back_unless_a_spreadsheet_could_act_on_it(tmp_path):
    own = ["+1-555-0100", "+1 (555) 010-0100 (desk)", "@ann", "-5 to -3", '="007"']
    acting = ["=A1", "@SUM(A1)", "-1|' /C calc'!A0", "+LOG10 (2)"]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *enumerate(own + acting)])
    from_site = Additions(["phone"], {"0": ["+1-555-0199"]})
    write_rows(*join(RecordSource(tmp_path / "in.csv", "name"), from_site), tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == own + [f"'{text}" for text in acting]
    assert rows[0]["phone"] == "'+1-555-0199"
