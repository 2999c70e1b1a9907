"""The command line: one thin module per command, each with a Click `command`.

A command's module imports its job inside the function, so that `--help` stays quick.
"""

from __future__ import annotations

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from linkcrawl.cli.failures import explained_failures
from linkcrawl.pipelines.gc_pause import collecting_less_often

# The module of each command, in the order that --help lists them.
COMMANDS = {
    "demo": "demo",
    "attributes": "attributes",
    "map": "map",
    "report": "report",
    "inspect": "inspect",
    "crawl": "crawl",
    "import": "import_",
    "crawls": "crawls",
    "stats": "stats",
    "paths": "paths",
    "export": "export",
    "diff": "diff",
    "evaluate": "evaluate",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{COMMANDS[cmd_name]}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with explained_failures(), collecting_less_often():
            return super().invoke(ctx)


@click.group(
    "linkcrawl",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="linkcrawl", message="linkcrawl %(version)s")
def main() -> None:
    """Crawl a site once into an SQL link graph, then ask it two questions.

    \b
    What does the site know about each item that the item's page does not say?
      linkcrawl attributes https://shop.example/ -o items.csv

    \b
    Which page belongs to which row of my table?
      linkcrawl map https://cs.example.edu/ --records people.csv --column name -o pages.csv

    \b
    See both at work on bundled practice sites:
      linkcrawl demo
    """
    # Python's last collections would spend a third of a second on what the system frees anyway.
    atexit.register(gc.freeze)
