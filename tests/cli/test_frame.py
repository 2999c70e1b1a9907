"""What holds for every command: how it starts, fails and ends."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from linkcrawl.cli import COMMANDS, main
from linkcrawl.cli.display import progress_display, suggest
from linkcrawl.cli.failures import explained_failures
from linkcrawl.pipelines.errors import InputError, LinkcrawlError


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_help_loads_nothing_heavy():
    result = python(
        "import sys; from linkcrawl.cli import main; main(['--help'], standalone_mode=False);"
        "print({'scrapy', 'numpy', 'sqlalchemy', 'pyarrow'} & set(sys.modules))"
    )
    assert result.stdout.endswith("set()\n")
    assert all(f"  {name} " in result.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name):
    assert f"  linkcrawl {name}" in CliRunner().invoke(main, [name, "--help"]).output


def test_a_mistyped_command_gets_a_suggestion():
    result = CliRunner().invoke(main, ["atributes"])
    assert result.exit_code == 2
    assert "Did you mean 'attributes'?" in result.stderr


@pytest.mark.parametrize(
    ("error", "exit_code", "message"),
    [
        (InputError("No column \x1b[2J."), 2, "Error: No column \\x1b[2J."),
        (LinkcrawlError("The site is down."), 1, "Error: The site is down."),
        (OSError(28, "No space left on device", "a.csv"), 1, "a.csv: No space left on device."),
        (ModuleNotFoundError(name="psycopg.pq"), 2, "pip install '.[postgres]'"),
        (KeyboardInterrupt(), 130, "Interrupted."),
    ],
)
def test_failures_become_a_message_and_an_exit_code(capsys, error, exit_code, message):
    with pytest.raises(click.exceptions.Exit) as raised, explained_failures():
        raise error
    assert raised.value.exit_code == exit_code
    assert message in capsys.readouterr().err


def test_a_closed_pipe_ends_quietly():
    code = (
        "import click; from linkcrawl.cli.failures import explained_failures\n"
        "from linkcrawl.output import write_rows\n"
        "@click.command()\n"
        "@explained_failures()\n"
        "def endless(): write_rows({'n': int}, ([n] for n in range(10**9)), None)\n"
        "endless()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        assert process.stdout.readline() == b"n\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_progress_on_a_terminal_shows_a_stage_as_text(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_display() as progress:
        progress("Fetching", 1, 2)
        progress("[/bold]", 1200, None)
    shown = capsys.readouterr()
    assert "[/bold]" in shown.err and "1,200" in shown.err
    assert not shown.out


@pytest.mark.parametrize("url", ["postgresql://u:secret@h/d", "postgresql://h/d?password=secret"])
def test_the_next_command_names_the_store_but_not_its_password(capsys, url):
    suggest(url, ("report", "see it"))
    said = capsys.readouterr().err
    assert "linkcrawl report --store postgresql://" in said
    assert "secret" not in said


@pytest.mark.parametrize("module", ["analysis.py", "pipelines.py", "pipelines/__init__.py"])
def test_a_users_module_does_not_clash_with_ours(tmp_path, module):
    (tmp_path / module).parent.mkdir(exist_ok=True)
    (tmp_path / module).write_text("raise SystemExit('must not be run')")
    done = python("import linkcrawl; linkcrawl.MapOptions(); linkcrawl.Store", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
