"""Reviewing matches in real browsers. No decision may be lost or misstated."""

import pytest

from tests.support.browsers import DOWN, ENTER, ESCAPE, settled
from tests.support.commands import rows_of, run
from tests.support.mapping import directory_of, whole

pytestmark = pytest.mark.services

STAFF = [
    f"{given} {family}"
    for given in ("Ilse", "Noor", "Dara", "Olek", "Yuna")
    for family in ("Varnholt", "Jorsen", "Okoro", "Brandvik")
]
# The site's first two pages are both of a Wei Zhang, and so are the table's first two rows.
ON_THE_SITE = ["Wei Zhang", "Wei Zhang", *STAFF]
IN_THE_TABLE = [*ON_THE_SITE, "Tomas Quillfeld"]


class Department:
    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "linkcrawl.db"
        directory_of(folder, ON_THE_SITE)
        rows = (f"r{number},{name}\n" for number, name in enumerate(IN_THE_TABLE))
        (folder / "people.csv").write_text(f"id,name\n{''.join(rows)}")

    def map(self, *arguments):
        """The records by page, and the URL of a new report's view of them."""
        records = ("--records", self.folder / "people.csv", "--column", "name")
        rows = rows_of(run("map", *records, "--store", self.store, *arguments).stdout)
        run("report", "--store", self.store, "-o", self.folder / "report.html")
        matches = {row["url"]: row["record_id"] for row in rows}
        return matches, f"{(self.folder / 'report.html').as_uri()}#1/matches"


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    return Department(tmp_path_factory.mktemp("department")).map()[1]


def saved(tab, button):
    return rows_of(tab.download("button", button).read_text("utf-8-sig"))


def decisions(tab):
    rows = saved(tab, "Download decisions")
    return [" ".join(row.values()).removeprefix(whole("")) for row in rows]


def current(tab):
    return tab.text(".match[aria-current] small")


def test_the_accepted_candidate_is_the_one_shown(tab, report):
    tab.open(report)
    page, second = current(tab), tab.texts(".candidate small")[1]
    tab.click(".candidate", second)
    tab.click("button.previous")
    assert tab.texts(".candidate:has(.badge.good) small") == [second]
    assert decisions(tab) == [f"{page} {second} accept"]
    assert saved(tab, "Export")[0]["record_id"] == second
    tab.press("a")  # Accepting again keeps the choice.
    assert decisions(tab) == [f"{page} {second} accept"]


def test_two_tabs_keep_each_others_decisions(tab, report):
    tab.open(f"{report}?q=Ilse")
    other = tab.browser.new_tab()
    other.open(f"{report}?q=Noor")
    tab.activate()
    first = current(tab)
    tab.press("r")
    other.activate()
    second = current(other)
    other.press("a")
    settled(lambda: other.texts("button", "decisions.csv (2)"))
    other.close()
    tab.activate()
    settled(lambda: tab.texts("button", "decisions.csv (2)"))
    tab.reload()
    assert {(d.split()[0], d.split()[2]) for d in decisions(tab)} == {
        (first, "reject"),
        (second, "accept"),
    }


def test_a_double_click_decides_one_page_and_undo_goes_back_through_all(tab, report):
    tab.open(f"{report}?status=matched")
    first = current(tab)
    tab.click("button.accept", times=2)
    assert [each.split()[0] for each in decisions(tab)] == [first]
    tab.press("rjj")
    assert len(tab.texts(".match .badge", "ed")) == 2
    tab.press("uu")
    assert current(tab) == first
    assert not tab.texts(".match .badge", "ed")
    assert tab.texts("button:disabled", "Download decisions")


def test_accepting_another_pages_record_asks_first(tab, report):
    tab.open(report)
    record = tab.text(".candidate small")
    tab.press("11")
    assert "already has the page /p/0" in tab.text("[role=alert]")
    tab.press(ESCAPE)
    assert not tab.texts("[role=alert]")
    assert decisions(tab) == [f"/p/0 {record} accept"]
    tab.press(f"1{ENTER}")
    assert decisions(tab) == [f"/p/0 {record} reject", f"/p/1 {record} accept"]
    tab.press("u")
    assert decisions(tab) == [f"/p/0 {record} accept"]


def test_a_rejection_is_seen_and_undone_after_mapping_again(tab, tmp_path):
    department, page = Department(tmp_path), whole("/p/2")
    before, report = department.map()
    tab.open(f"{report}?page={page}")
    tab.click("button.reject")
    after, report = department.map("--decisions", tab.download("button", "Download decisions"))
    assert (before[page], after.get(page, "")) == ("r2", "")

    tab.open(report)
    tab.choose("[name=status]", "decided")
    assert tab.texts(".match") == ["Not Ilse Varnholt /p/2 ✕ rejected"]
    tab.click("button.clear")
    again, report = department.map("--decisions", tab.download("button", "Download decisions"))
    assert again == before
    tab.open(f"{report}?status=decided")
    assert not tab.texts(".match")


def test_the_keyboard_keeps_the_current_row_in_sight_and_in_focus(tab, report):
    is_seen = """(row) => {
        const {x, top, bottom} = row.getBoundingClientRect();
        const corners = [top + 2, bottom - 2].map((y) => document.elementFromPoint(x + 20, y));
        return row === document.activeElement && corners.every((node) => row.contains(node));
    }"""
    tab.open(report)
    for keys in (DOWN * 12, "jjjjjjar", "k" * 15, "u"):
        tab.press(keys)
        assert tab.each(".match[aria-current]", is_seen) == [True], keys
    page = current(tab)
    settled(lambda: tab.run("() => decodeURIComponent(location.hash)").endswith(page))
    tab.reload()
    assert current(tab) == page
    tab.click("button.next")
    tab.press(ENTER)
    assert tab.run("() => document.activeElement.className") == "next"


def test_the_export_has_the_filtered_matches_as_decided(tab, report):
    tab.open(report)
    tab.type(".search", "ilse")
    page = current(tab)
    tab.press("r")
    rows = saved(tab, "Export")
    assert sorted(row["status"] for row in rows) == ["matched"] * 3 + ["none"]
    assert [(r["url"], r["record_id"]) for r in rows if r["decision"]] == [(whole(page), "")]


def test_the_view_by_record_finds_the_rows_with_no_page(tab, report):
    tab.open(f"{report}?page={whole('/p/2')}")
    tab.press("r")
    tab.click("nav.views a", "Records")
    settled(lambda: tab.texts(".record"))
    tab.choose("[name=status]", "without")
    assert tab.texts(".tile strong") == ["23", "19", "4"]
    reasons = {row["record_id"]: row["evidence"] for row in saved(tab, "Export")}
    assert list(reasons) == ["r0", "r1", "r2", "r22"]
    assert reasons["r2"] == f"you rejected {whole('/p/2')}"
    assert reasons["r22"] in tab.text(".record", "Quillfeld")
    tab.click(".record .review")
    settled(lambda: tab.texts(".match-detail h2") == ["Wei Zhang?"])


def test_with_many_a_record_may_have_two_pages(tab, tmp_path):
    department = Department(tmp_path)
    tab.open(department.map("--many")[1])
    tab.press("11")
    assert [each.split()[2] for each in decisions(tab)] == ["accept", "accept"]
