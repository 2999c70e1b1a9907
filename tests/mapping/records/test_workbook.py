import zipfile

import openpyxl
import pytest

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from linkcrawl.analysis.mapping.records.formats import open_source
from linkcrawl.pipelines.errors import InputError

SHEET, STYLES = "xl/worksheets/sheet2.xml", "xl/styles.xml"
PEOPLE = [("007", "José Núñez", "Pepe"), ("12", "Quill, Tobin", "")]


@pytest.fixture
def path(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Staff")
    for row in [], ["Staff list"], ["ID", "Name", "Aliases"], [7, *PEOPLE[0][1:]], []:
        sheet.append([None, *row])
    sheet.append([None, 12.0, "Quill, Tobin", "#N/A"])
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "staff.xlsx")
    return tmp_path / "staff.xlsx"


def rewrite(path, part, old, new):
    """Change the XML of one part, or of all if it is None."""
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    changed = {n: xml.replace(old, new) if part in (n, None) else xml for n, xml in parts.items()}
    assert changed != parts
    with zipfile.ZipFile(path, "w") as package:
        for name, xml in changed.items():
            package.writestr(name, xml)


def people(path, **options):
    records = load_records(RecordSource(path, "name", alias_column="aliases", **options))
    return list(zip(records.ids, records.names, records.aliases, strict=True))


def test_a_workbook_gives_what_the_user_sees(path):
    assert people(path) == PEOPLE
    with pytest.raises(InputError, match="Its sheets are: 'Sheet', 'Staff'"):
        people(path, table="People")


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        (None, "Quill, Tobin", "Quill,_x000D_\nTobin"),
        (None, "Pepe", "P_x0065_pe"),
        (STYLES, "</fills>", "<fill/></fills>"),
        (STYLES, '<family val="2"', '<family val="34"'),
        (SHEET, "<sheetPr", '<sheetPr syncVertical="1" transitionEntry="0" later="1"'),
        (
            SHEET,
            "</sheetData>",
            '</sheetData><autoFilter ref="B:D"><filterColumn colId="0"><customFilters>'
            '<customFilter operator="notEqual" val=" x"/></customFilters>'
            "</filterColumn></autoFilter>",
        ),
        (
            None,
            "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
            "http://purl.oclc.org/ooxml/spreadsheetml/main",
        ),
    ],
    ids=["return", "escape", "empty fill", "font family", "later attribute", "filter", "strict"],
)
def test_workbooks_as_other_programs_write_them(path, part, old, new):
    rewrite(path, part, old, new)
    assert people(path) == PEOPLE


def test_a_column_that_first_appears_late_is_kept(path):
    workbook = openpyxl.load_workbook(path)
    for number in range(100, 200):
        workbook["Staff"].append([None, number, "Ann", None, "left" if number == 199 else None])
    workbook.save(path)
    table = open_source(RecordSource(path, "name"))
    assert table.header == ["ID", "Name", "Aliases", ""]
    assert list(table.rows())[-1] == [199, "Ann", None, "left"]


def test_a_workbook_past_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr("linkcrawl.analysis.mapping.records.workbook._MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        people(path)
