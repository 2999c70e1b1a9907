"""Turning what can go wrong in a command into a message and an exit code."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from linkcrawl import extras
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError, LinkcrawlError

_INTERRUPTED = 128 + signal.SIGINT  # as a shell reports Ctrl-C


@contextmanager
def explained_failures() -> Iterator[None]:
    """Any other exception is a fault in linkcrawl, and keeps its traceback for the bug report."""
    try:
        yield
        sys.stdout.flush()
    except LinkcrawlError as error:
        _stop(f"Error: {error}", error.exit_code)
    except KeyboardInterrupt:
        _stop("Interrupted. Pages already stored are kept; the same command goes on.", _INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(0) from None
    except ModuleNotFoundError as error:
        advice = extras.advice(error.name or "")
        if advice is None:
            raise
        _stop(f"Error: {advice}", InputError.exit_code)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _stop(f"Error: {place}{error.strerror or error}.", LinkcrawlError.exit_code)


def _stop(message: str, exit_code: int) -> NoReturn:
    click.echo(printable(message), err=True)
    raise click.exceptions.Exit(exit_code)
