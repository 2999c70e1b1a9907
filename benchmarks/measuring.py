"""Measure CPU time and memory, and say what was measured."""

from __future__ import annotations

import gc
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

LINKCRAWL = (sys.executable, "-c", "from linkcrawl.cli import main; main(prog_name='linkcrawl')")
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Figure(NamedTuple):
    """One line of the table."""

    key: str
    value: float
    unit: str  # such as "×", "s" or "MB"
    note: str = ""  # the work done, and the raw times
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self) -> bool:
        low, high = self.at_least, self.at_most
        return (low is None or self.value >= low) and (high is None or self.value <= high)


class Usage(NamedTuple):
    """What a command cost, with the processes that it waited for."""

    cpu_seconds: float
    wall_seconds: float
    peak_mb: float
    status: int
    stdout: str
    stderr: str


def speedup(key: str, *, ours: float, peer: float, at_least: float | None, work: str) -> Figure:
    """The figure for two CPU times, in seconds, on the same work."""
    return Figure(key, peer / ours, "×", f"{work}: {ours:.3g} s against {peer:.3g} s", at_least)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """The result of `work`, and its CPU seconds on all threads and in children that ended."""
    gc.collect()
    before = _cpu_seconds()
    result = work()
    return result, _cpu_seconds() - before


def measured(command: Sequence[str | Path], *, check: bool = True) -> Usage:
    """Run a command, such as `[*LINKCRAWL, "stats"]`.

    A process starts with its parent's peak memory on record, so a small one stands between.
    """
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "usage.json")
        launcher = [sys.executable, "-I", __file__, str(report), *map(str, command)]
        done = subprocess.run(launcher, capture_output=True, text=True, check=False)
        if done.returncode and (check or not report.exists()):
            raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
        cpu, wall, peak = json.loads(report.read_text())
    return Usage(cpu, wall, peak, done.returncode, done.stdout, done.stderr)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table that reads well in a terminal and pastes into the docs."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths)) for row in cells)
    return "\n".join(f"| {line} |" for line in lines)


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _launch(report: Path, command: list[str]) -> int:
    started = time.monotonic()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    cpu, peak_mb = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_BYTES / 1e6
    report.write_text(json.dumps([cpu, time.monotonic() - started, peak_mb]))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_launch(Path(sys.argv[1]), sys.argv[2:]))
