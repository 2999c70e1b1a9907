"""The user's records, read from wherever they are kept."""

from linkcrawl.analysis.mapping.records.cells import ALIAS_SEPARATOR
from linkcrawl.analysis.mapping.records.loading import load_records, read_table
from linkcrawl.analysis.mapping.records.page_lists import (
    Decisions,
    read_decisions,
    read_destinations,
    read_start_urls,
)
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.analysis.mapping.records.table import KeyColumn, Records, TextColumn

__all__ = [
    "ALIAS_SEPARATOR",
    "Decisions",
    "KeyColumn",
    "RecordSource",
    "Records",
    "TextColumn",
    "load_records",
    "read_decisions",
    "read_destinations",
    "read_start_urls",
    "read_table",
]
