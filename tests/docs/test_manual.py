"""The manual's commands, scripts and links work as they are written."""

import csv
import re
import runpy
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from linkcrawl import settings
from linkcrawl.cli import main
from linkcrawl.demo.department import Department
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop, ShopOptions
from tests.support.commands import run

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
# These pages' commands are run in order. The others need servers or files of the reader's own.
WALKTHROUGHS = ["README.md", "docs/attributes.md", "docs/mapping.md", "docs/report.md"]


def blocks(text, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [body for language, body in found if language in languages]


def commands(text, program):
    """The arguments of each call of a program, up to any pipe or redirection."""
    script = "\n".join(blocks(text, "sh", "console", "text")).replace("\\\n", " ")
    calls = re.findall(rf"^[ $]*(?:\.venv/bin/)?{program} (.+)", script, re.MULTILINE)
    return [shlex.split(re.split(r" [|>&]+ ", call)[0], comments=True) for call in calls]


@pytest.fixture
def on_practice_sites(tmp_path, monkeypatch):
    """Gives a page's text with its example hosts on loopback, in a folder with its files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(settings, "DOWNLOAD_DELAY", 0)
    monkeypatch.setattr(settings, "AUTOTHROTTLE_ENABLED", False)
    shop, department = Shop(ShopOptions(items=24, filters=2)), Department(people=6, strangers=20)
    department.write_records(tmp_path / "people.csv")
    with closing(sqlite3.connect("staff.db")) as database, database, Path("people.csv").open() as f:
        database.execute("CREATE TABLE people (id, name, affiliation)")
        database.executemany("INSERT INTO people VALUES (?, ?, ?)", list(csv.reader(f))[1:])

    names = (value for _, fact, value in shop.static_truth("") if fact == "Name")
    Path("prices.csv").write_text("\n".join(["name", *names]))

    with serve(shop) as shop_base, serve(department) as department_base:

        def localised(page):
            text = (ROOT / page).read_text()
            text = text.replace("https://shop.example/", shop_base + shop.start_path)
            return text.replace("https://cs.example.edu", department_base)

        yield localised


@pytest.mark.parametrize("page", WALKTHROUGHS)
def test_the_commands_run(on_practice_sites, page):
    text = on_practice_sites(page)
    for table in blocks(text, "csv"):
        Path("decisions.csv" if "decision" in table else "sites.csv").write_text(table)
    # The demo has a test of its own.
    for arguments in (each for each in commands(text, "linkcrawl") if each != ["demo"]):
        assert all("127.0.0.1" in word for word in arguments if word.startswith("http"))
        run(*arguments)
        if "-o" in arguments:
            assert Path(arguments[arguments.index("-o") + 1]).stat().st_size > 200


def test_the_python_guide_runs(on_practice_sites):
    names = {}
    exec("\n".join(blocks(on_practice_sites("docs/python.md"), "python")), names)
    assert len(names["items"]) == 24
    assert "matched" in set(names["pages"]["status"])


@pytest.mark.parametrize("page", PAGES)
def test_every_command_option_and_link_exists(page):
    text = (ROOT / page).read_text()
    for arguments in commands(text, "linkcrawl"):
        command = main
        while isinstance(command, click.Group) and arguments and arguments[0][0] != "-":
            command = command.get_command(click.Context(command), arguments.pop(0))
        assert command is not None
        command.make_parser(click.Context(command)).parse_args(arguments)
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert {word for call in commands(text, "make") for word in call if "=" not in word} <= {
        *targets
    }
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = (ROOT / page).parent / (path or Path(page).name)
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if f"({page})" not in readme] == []


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "docs/generate_reference.py"))
    assert generator["REFERENCE"].read_text() == generator["reference"](), "Run `make docs`."
