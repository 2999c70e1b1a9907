"""Rows on their way out: to a file chosen by its extension, a pipe or a terminal."""

from linkcrawl.output.files import check_writable, replacing
from linkcrawl.output.safety import printable
from linkcrawl.output.tables import Columns, check_output, columns_of, write_rows

__all__ = [
    "Columns",
    "check_output",
    "check_writable",
    "columns_of",
    "printable",
    "replacing",
    "write_rows",
]
