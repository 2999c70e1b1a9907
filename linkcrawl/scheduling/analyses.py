"""The commands that follow a scheduled crawl, written as on the command line."""

from __future__ import annotations

import io
import os
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Final

import click

from linkcrawl.cli import main
from linkcrawl.pipelines.errors import InputError, LinkcrawlError

ANALYSIS_SETTING: Final = "LINKCRAWL_ANALYSIS"
JOBS: Final = ("attributes", "map")
_COMMANDS: Final = (*JOBS, "diff", "report", "export")


def parse_analyses(text: str) -> list[list[str]]:
    """The words of each line, whose command and flags are checked. Its files need not exist yet."""
    analyses = []
    for line in filter(str.strip, text.splitlines()):
        try:
            words = shlex.split(line.strip().removeprefix("linkcrawl "))
            if words[0] not in _COMMANDS:
                raise ValueError(f"it must start with one of {', '.join(_COMMANDS)}")
            context = click.Context(main)
            command = main.get_command(context, words[0])
            assert command is not None
            command.make_parser(click.Context(command, context)).parse_args(words[1:])
        except (ValueError, click.UsageError) as error:
            raise InputError(f"Cannot run the analysis {line!r}: {error}") from None
        analyses.append(words)
    return analyses


def run_analysis(words: list[str], store: str, crawl_id: int) -> list[str]:
    """Run one command on a crawl, and give the lines of its summary.

    It runs in this process, so the store's password appears on no command line.
    """
    said = io.StringIO()
    arguments = [*words, "--store", store, "--crawl", str(crawl_id)]
    # Rows that are not written to a file are still saved in the store.
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(said):
        try:
            status = main(arguments, "linkcrawl", standalone_mode=False)
        except click.ClickException as error:
            status = error.exit_code
            said.write(f"\n{error.format_message()}")
    lines = said.getvalue().partition("\nNext:")[0].strip().splitlines()
    if status:
        cause = lines[-1].removeprefix("Error: ") if lines else ""
        raise LinkcrawlError(f"The analysis '{words[0]}' failed: {cause}")
    return lines
