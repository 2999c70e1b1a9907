"""Write docs/reference.md from the commands, the settings and the Python interface: `make docs`."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from linkcrawl import settings
from linkcrawl.cli import main

REFERENCE = Path(__file__).with_name("reference.md")
INTRODUCTION = """\
# Reference

`make docs` writes this page from the code, and a test keeps it current.

Rows go to standard output or to `-o FILE`. Progress and summaries go to standard error. A file is
replaced only once the new one is whole.

| Exit code | Meaning |
|---|---|
| 0 | Done, even if nothing was found. The summary then says why. |
| 1 | The work failed, as when a crawl fetched nothing. |
| 2 | An option, URL or file is wrong. |
| 130 | Interrupted. The same command carries on with the crawl. |

| Extension of `-o` | Format |
|---|---|
| `.csv`, `.tsv` | UTF-8. A cell that a spreadsheet would run, such as `=1+1`, gets a leading `'`. |
| `.excel.csv` | The same after a byte-order mark, without which Excel shows accents wrongly. |
| `.jsonl` | One object a line, with the text unchanged. This, `.csv` and `.tsv` may end in `.gz`. |
| `.parquet` | Typed columns, with the text unchanged. |
| `.xlsx` | Text cells, never formulas. At most 1,048,575 rows. |

A workbook cuts a cell at 32,767 characters, and a warning names the first such cell.

Only `.jsonl` and `.parquet` keep control characters. The other formats spell them out, so that ESC
becomes `\\x1b`, but keep tabs and line ends. Standard output also spells out carriage returns and
the marks that reorder text.

| Environment variable | Meaning |
|---|---|
| `LINKCRAWL_STORE` | The default of `--store`. |
| `LINKCRAWL_CACHE` | The folder for indexes of record files. Default: the user's cache folder. |
"""
SETTINGS_INTRODUCTION = """\
## Settings

Change one for a crawl with `-s NAME=VALUE`. Those not named `LINKCRAWL_` or `SPLASH_` are Scrapy's.
"""


def reference() -> str:
    commands = list(_commands(main, click.Context(main, info_name="linkcrawl")))
    contents = ["| Command | Purpose |", "|---|---|"]
    for context in commands:
        path, purpose = context.command_path, context.command.get_short_help_str(100)
        contents.append(f"| [`{path}`](#{path.replace(' ', '-')}) | {purpose} |")
    parts = [INTRODUCTION, "\n".join(contents), *map(_section, commands), SETTINGS_INTRODUCTION]
    return "\n\n".join(part.strip() for part in [*parts, _settings()]) + "\n"


def _commands(group: click.Group, parent: click.Context) -> Iterator[click.Context]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        context = click.Context(command, parent, info_name=name)
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            yield context
        if is_group:
            yield from _commands(command, context)


def _section(context: click.Context) -> str:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    paragraphs = map(_paragraph, inspect.cleandoc(command.help).split("\n\n"))
    options = ["| Option | Meaning |", "|---|---|"]
    for flags, meaning in filter(None, (each.get_help_record(context) for each in command.params)):
        meaning = re.sub(r" +", " ", meaning).replace("<", "&lt;")
        cells = (cell.replace("|", r"\|") for cell in (f"`{flags}`", meaning))
        options.append(f"| {' | '.join(cells)} |")
    return "\n\n".join(
        [f"## {context.command_path}", f"`{usage}`", *paragraphs, "\n".join(options)]
    )


def _paragraph(text: str) -> str:
    """Click marks with \\b a paragraph whose lines must stay as they are."""
    return f"```text{text[1:]}\n```" if text.startswith("\b") else text


def _settings() -> str:
    """The paragraphs of settings.py, less those that only wire the crawler's parts together."""
    paragraphs = inspect.getsource(settings).split("\n\n")[1:]
    kept = [text.strip() for text in paragraphs if "=" in text and not _names_a_module(text)]
    return "```python\n" + "\n\n".join(kept) + "\n```"


def _names_a_module(source: str) -> bool:
    texts = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return any(re.match(r"(?:linkcrawl|pipelines)\.(?!db$)", str(text)) for text in texts)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
