"""PostgreSQL's dates and times that Python lacks, such as `infinity`, come as their text."""

from __future__ import annotations

from typing import Any

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format

_TYPES = ("date", "time", "timetz", "timestamp", "timestamptz", "interval")


def read_any_time(connection: Any) -> None:
    for name in _TYPES:
        connection.adapters.register_loader(name, _TimeOrText)


class _TimeOrText(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        stock = psycopg.adapters.get_loader(oid, Format.TEXT)
        assert stock is not None
        self._stock = stock(oid, context)

    def load(self, data: Buffer) -> Any:
        try:
            return self._stock.load(data)
        except psycopg.DataError:
            return bytes(data).decode()
