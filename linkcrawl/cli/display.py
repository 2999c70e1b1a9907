"""What a command tells the person running it, all on standard error."""

from __future__ import annotations

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from linkcrawl.locations import default_store
from linkcrawl.output import printable
from linkcrawl.pipelines.progress import Progress

# A log file gets a line this often, to show that a long run is alive.
_LOG_SECONDS = 30


def say(*lines: str) -> None:
    """Print lines of a summary. Their text may come from a site."""
    for line in lines:
        click.echo(printable(line), err=True)


def suggest(store: str, *steps: tuple[str, str]) -> None:
    """Say what to run next: each step is a command line less "linkcrawl", and its purpose."""
    flag = "" if store == default_store() else f" --store {shlex.quote(_without_password(store))}"
    commands = [f"linkcrawl {arguments}{flag}" for arguments, _ in steps]
    width = max(map(len, commands))
    say("", "Next:")
    for command, (_, purpose) in zip(commands, steps, strict=True):
        say(f"  {command:<{width}}  # {purpose}")


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Show the current stage of long work. The display is gone when the block ends."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return

    from rich import progress as rich
    from rich.console import Console

    with rich.Progress(
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[amount]}"),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("Starting", total=None, amount="")
        size_known = False

        def update(stage: str, done: int, total: int | None) -> None:
            nonlocal task, size_known
            if size_known and total is None:  # Rich cannot make a task's size unknown again.
                display.remove_task(task)
                task = display.add_task("", total=None, amount="")
            size_known = total is not None
            description, amount = printable(stage), _amount(done, total)
            display.update(
                task, description=description, completed=done, total=total, amount=amount
            )

        yield update


def _logged_progress() -> Progress:
    last_line = time.monotonic()

    def update(stage: str, done: int, total: int | None) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _LOG_SECONDS:
            last_line = time.monotonic()
            say(f"{stage} {_amount(done, total)}".rstrip())

    return update


def _amount(done: int, total: int | None) -> str:
    if total is not None:
        return f"{done:,} of {total:,}"
    return f"{done:,}" if done else ""


def _without_password(store: str) -> str:
    if "://" not in store:
        return store
    from linkcrawl.pipelines.store.location import Location

    return Location.parse(store).name
