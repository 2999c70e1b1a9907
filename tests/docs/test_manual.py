"""The manual's scripts, links and names of commands work as they are written."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from linkcrawl.cli import main
from tests.support.manual import PAGES, ROOT, blocks, shell_lines


def commands(text, program):
    """The arguments of each call of a program, in a block or a sentence, up to any pipe."""
    inline = re.findall(r"(?<!`)`([^`\n]+)`(?!`)", text)
    examples = map(str.strip, "".join(blocks(text, "text")).replace("\\\n", " ").splitlines())
    calls = (c for c in (*shell_lines(text), *inline, *examples) if c.startswith(f"{program} "))
    return [shlex.split(re.split(r" [|>&]+ ", call)[0], comments=True)[1:] for call in calls]


def test_the_python_guide_runs(on_practice_sites):
    names = {}
    exec("\n".join(blocks(on_practice_sites("docs/python.md"), "python")), names)
    assert len(names["items"]) == 24
    assert "matched" in set(names["pages"]["status"])


def test_the_generated_shop_runs(capsys):
    exec("\n".join(blocks((ROOT / "docs/evaluation.md").read_text(), "python")), {})
    assert capsys.readouterr().out.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("page", PAGES)
def test_every_command_option_and_link_exists(page):
    text = (ROOT / page).read_text()
    for arguments in commands(text, "linkcrawl"):
        command = main
        while isinstance(command, click.Group) and arguments and arguments[0][0].islower():
            command = command.get_command(click.Context(command), arguments.pop(0))
        assert command is not None
        context = click.Context(command, help_option_names=["-h", "--help"])
        known = {name for p in command.get_params(context) for name in (*p.opts, *p.secondary_opts)}
        assert {word for word in arguments if re.match("--?[a-z]", word)} <= known, arguments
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
