import csv
import gzip
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import click
import openpyxl
import pytest
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from linkcrawl.output import check_output, workbook, write_rows
from linkcrawl.pipelines.errors import InputError

COLUMNS = {"text": str, "count": int, "share": float}
ROWS = [("007", None, 0.5), ("José\n“x”", 3, 1.0)]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", "-1|' /C calc'!A0"]


def csv_cells(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return [row[0] for row in csv.reader(stream)][1:]


def test_each_format_keeps_values_and_types(tmp_path):
    for name in "a.CSV", "a.jsonl.gz", "a.parquet", "a.xlsx":
        assert write_rows(COLUMNS, iter(ROWS), tmp_path / name) == 2
    objects = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
    assert (tmp_path / "a.CSV").read_text() == 'text,count,share\n007,,0.5\n"José\n“x”",3,1.0\n'
    with gzip.open(tmp_path / "a.jsonl.gz") as lines:
        assert [json.loads(line) for line in lines] == objects
    assert parquet.read_table(tmp_path / "a.parquet").to_pylist() == objects
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1:] == ROWS


def test_formulas_stay_text_in_csv(tmp_path):
    harmless = ["-5", "-20 °C", "+44 20 7946 0958", "-", "a=b", "a\r=1"]
    write_rows({"text": str}, [[text] for text in FORMULAS + harmless], tmp_path / "a.csv")
    assert csv_cells(tmp_path / "a.csv") == [f"'{text}" for text in FORMULAS] + harmless


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_cells_that_need_quotes_are_read_back_as_they_were(tmp_path, name, delimiter):
    rows = [["a,b", 'a "b"'], ["a\tb", "a\nb"], ["a\rb", None], [""], [[1, 2], Decimal("1.50")]]
    write_rows({"x": object, "y": object}, rows, tmp_path / name)
    with (tmp_path / name).open(newline="") as stream:
        _, *found = csv.reader(stream, delimiter=delimiter)
    assert found == [*rows[:2], ["a\rb", ""], [""], ["[1, 2]", "1.50"]]


def test_formulas_stay_text_in_a_workbook(tmp_path):
    write_rows({"=A": str}, [[text] for text in [*FORMULAS, "\x07"]], tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in cells] == ["=A", *FORMULAS, "\\x07"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_only_the_formats_for_programs_keep_control_characters(tmp_path):
    raw, spelled = "\x1b[31ma\x07\x9b\tb", "\\x1b[31ma\\x07\\x9b\tb"
    for name in "a.csv", "a.xlsx", "a.jsonl", "a.parquet":
        write_rows({"text": str}, [[raw]], tmp_path / name)
    assert csv_cells(tmp_path / "a.csv") == [spelled]
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"].value == spelled
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"text": raw}
    assert parquet.read_table(tmp_path / "a.parquet").to_pylist() == [{"text": raw}]


@pytest.mark.parametrize("terminal", [True, False])
def test_controls_and_markup_stay_text_on_standard_output(capsys, monkeypatch, terminal):
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    write_rows({"text": str}, [["\x1b]0;x\x07[bold]a[/]:smile:"]], None)
    assert "\\x1b]0;x\\x07[bold]a[/]:smile:" in capsys.readouterr().out


def test_a_terminal_gets_the_first_rows_and_a_count_of_the_rest(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert write_rows({"n": int}, ([n] for n in range(250)), None) == 250
    assert "50 more rows" in capsys.readouterr().out


def test_a_narrow_terminal_gets_one_line_a_row_and_is_told_what_is_cut(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    row = ("http://shop.test/p/1", "Red " * 20, "", "why " * 20)
    write_rows(dict.fromkeys(["url", "value", "empty", "evidence"], str), [row], None)
    header, _, line, *remarks = click.unstyle(capsys.readouterr().out).splitlines()
    assert header.split() == ["url", "value"]
    assert line.startswith("/p/1  Red Red") and line.endswith("…")
    assert "http://shop.test" in "".join(remarks) and "evidence" in "".join(remarks)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx"])
def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, name):
    def rows():
        yield ROWS[0]
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(COLUMNS, rows(), tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_replacing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to("real.csv")
    write_rows({"a": str}, [], tmp_path / "link.csv")
    assert (tmp_path / "real.csv").read_text() == "a\n"
    assert (tmp_path / "real.csv").stat().st_mode & 0o777 == 0o600


def test_a_csv_file_for_excel_begins_with_a_byte_order_mark(tmp_path):
    write_rows({"name": str}, [["José"]], tmp_path / "a.excel.csv")
    assert (tmp_path / "a.excel.csv").read_bytes() == b"\xef\xbb\xbfname\nJos\xc3\xa9\n"


def test_a_value_that_excel_would_change_is_written_as_text(tmp_path):
    values = [12345678901234567, date(1850, 1, 2), datetime(2020, 1, 2, tzinfo=UTC), float("inf")]
    values += ["a\r\nb", "my_x0041_file"]
    write_rows({"a": object}, [[v] for v in [Decimal("1.50"), *values]], tmp_path / "a.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    assert [cell for (cell,) in rows] == ["a", 1.5, *map(str, values)]


def test_a_cell_too_long_for_a_workbook_is_named(tmp_path, caplog):
    write_rows({"bio": str}, [["x" * 32_767], ["x" * 32_768], ["x" * 40_000]], tmp_path / "a.xlsx")
    assert "cut: 2 in all, the first in 'bio' of row 3" in caplog.text


def test_too_many_rows_for_a_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 2)
    with pytest.raises(InputError, match=r"Write \.csv or \.parquet"):
        write_rows(COLUMNS, ROWS, tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.xls", "which format"), ("none/a.csv", "no folder"), (".", "it is a folder")],
)
def test_a_bad_path_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name)
