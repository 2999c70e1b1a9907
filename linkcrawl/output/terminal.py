"""Rows on standard output: a table for a person, CSV for a pipe."""

from __future__ import annotations

import io
import re
import sys
from collections import Counter
from itertools import islice
from typing import Any

from linkcrawl.output.safety import printable
from linkcrawl.output.writers import Columns, Rows, write_delimited

# A table is for a first look. More rows than this would scroll its head out of reach.
TABLE_ROWS = 200
_NARROWEST_CUT = 24  # A URL or a name cut shorter than this tells too little.
_GAP = 2
_ORIGIN = re.compile(r"https?://[^/\s]+(?=/)")


def write_standard_output(columns: Columns, rows: Rows) -> int:
    is_terminal = sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if is_terminal else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    if is_terminal:
        return _show_table(columns, rows)
    # A pipe often ends on a terminal all the same, through `head` or `grep`.
    safe_rows = ([printable(c) if isinstance(c, str) else c for c in row] for row in rows)
    count = write_delimited({printable(n): t for n, t in columns.items()}, safe_rows, sys.stdout)
    sys.stdout.flush()
    return count


def _show_table(columns: Columns, rows: Rows) -> int:
    """One line for each row. What had to be cut to fit is said below the table."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    remaining = iter(rows)
    shown = [[_cell_text(cell) for cell in row] for row in islice(remaining, TABLE_ROWS)]
    hidden = sum(1 for _ in remaining)
    if not shown:
        return 0
    console = Console()
    names, kinds = [printable(name) for name in columns], list(columns.values())
    wanted, origin = _widths(names, shown), ""
    if _fitted(wanted, console.width) != wanted and (origin := _commonest_origin(shown)):
        shown = [[cell.replace(f"{origin}/", "/") for cell in row] for row in shown]
        wanted = _widths(names, shown)
    widths = _fitted(wanted, console.width)
    table = Table(box=box.SIMPLE_HEAD, padding=(0, _GAP - 1, 0, 0), pad_edge=False, show_edge=False)
    for position, width in widths.items():
        justify: Any = "right" if kinds[position] in (int, float) else "left"
        table.add_column(Text(names[position]), justify=justify, width=width, no_wrap=True)
    for row in shown:
        table.add_row(*(Text(row[position]) for position in widths))
    console.print(table)

    left_out = [f"{hidden:,} more rows"] if hidden else []
    left_out += [names[position] for position in wanted if position not in widths]
    remarks = [
        origin and f"Paths are on {origin}.",
        left_out and f"Not shown: {', '.join(left_out)}.",
        (hidden or widths != wanted) and "-o FILE, or a pipe, gets everything in full.",
    ]
    if any(remarks):
        console.print(Text(" ".join(str(remark) for remark in remarks if remark), "dim"))
    return len(shown) + hidden


def _widths(names: list[str], rows: list[list[str]]) -> dict[int, int]:
    """By position. An empty column is left out, since it would only take width from the others."""
    from rich.cells import cell_len

    return {
        position: max(map(cell_len, (names[position], *cells)))
        for position, cells in enumerate(zip(*rows, strict=True))
        if any(cells)
    }


def _commonest_origin(rows: list[list[str]]) -> str:
    origins = Counter(match[0] for row in rows for cell in row if (match := _ORIGIN.match(cell)))
    return origins.most_common(1)[0][0] if origins else ""


def _fitted(wanted: dict[int, int], room: int) -> dict[int, int]:
    """Narrow the widest columns until all fit. If they would be unreadable, drop the last."""
    for cap in range(room, _NARROWEST_CUT - 1, -1):
        widths = {position: min(width, cap) for position, width in wanted.items()}
        if sum(widths.values()) + _GAP * (len(widths) - 1) <= room:
            return widths
    return _fitted(dict(list(wanted.items())[:-1]), room) if len(wanted) > 1 else wanted


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "" if cell is None else printable(" ".join(str(cell).split()))
