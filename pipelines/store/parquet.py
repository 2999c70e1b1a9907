"""One crawl as partitioned Parquet files, for processes that cannot reach the store.

Each table is a folder, cut into parts by ranges of ids, so a reader opens only the parts that it
needs. `urls_by_digest` is the index that finds a URL.
"""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from linkcrawl.pipelines.store.errors import StoreError
from linkcrawl.pipelines.store.schema import metadata
from linkcrawl.pipelines.store.serialisation import Row
from linkcrawl.pipelines.store.tables import CrawlTables, scan

MANIFEST: Final = "manifest.json"
_INDEX: Final = "urls_by_digest"
# Rows in a part, for parts of about a megabyte. Whatever a table refers to comes after it, so the
# export of a crawl that is still running leaves no id dangling.
_PART_ROWS: Final = {
    "aliases": 65_536,
    "responses": 4_096,
    "contents": 512,
    "bodies": 128,
    "blocks": 2_048,
    "urls": 16_384,
    "anchors": 16_384,
    "places": 16_384,
    "cards": 16_384,
}
_INDEX_PART_ROWS: Final = 65_536
_CACHED_BYTES: Final = 64 << 20
_ARROW_TYPES: Final = {int: pa.int64(), float: pa.float64(), str: pa.string(), bytes: pa.binary()}


def export_parquet(tables: CrawlTables, folder: Path) -> None:
    """Write every table of a crawl, holding one part at a time."""
    try:
        firsts = {name: _write(folder, name, _parts(tables, name)) for name in _PART_ROWS}
        sizes = {name: _size(folder, name, len(keys)) for name, keys in firsts.items()}
        firsts[_INDEX] = _write(folder, _INDEX, _index_parts(tables, sizes["urls"]))
        (folder / MANIFEST).write_text(json.dumps({"firsts": firsts, "sizes": sizes}))
    except OSError as error:
        raise StoreError(f"Cannot export to {folder}: {error.strerror or error}.") from None


class ParquetTables:
    """`CrawlTables` in an export. It keeps a bounded number of parts in memory."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder
        manifest = json.loads((folder / MANIFEST).read_text())
        self._firsts: dict[str, list[int]] = manifest["firsts"]  # the first key of each part
        self._sizes: dict[str, int] = manifest["sizes"]
        self._parts: OrderedDict[tuple[str, int], pa.Table] = OrderedDict()
        self._bytes = 0

    def size(self, table: str) -> int:
        return self._sizes[table]

    def after(self, table: str, columns: Sequence[str], start: int, limit: int) -> list[Row]:
        found: list[Row] = []
        firsts = self._firsts[table]
        for number in range(max(bisect_right(firsts, start) - 1, 0), len(firsts)):
            part = self._part(table, number)
            offset = int(np.searchsorted(part["id"].to_numpy(), start))
            found += _tuples(part.slice(offset, limit - len(found)), columns)
            if len(found) < limit:  # A scan has passed it, and will not come back.
                self._bytes -= self._parts.pop((table, number)).nbytes
            if len(found) == limit:
                break
        return found

    def among(
        self, table: str, columns: Sequence[str], values: Iterable[int], by: str = "id"
    ) -> list[Row]:
        if by != "id":
            values = [node for (node,) in self._with_keys(f"{table}_by_{by}", ("id",), values)]
        return self._with_keys(table, columns, values)

    def numbers(self, table: str, column: str, size: int) -> NDArray[np.int64]:
        paths = [_path(self._folder, table, number) for number in range(len(self._firsts[table]))]
        parts = [_read(path, [column])[column].to_numpy() for path in paths]
        return np.concatenate([np.empty(0, np.int64), *parts])[:size]

    def _with_keys(self, table: str, columns: Sequence[str], keys: Iterable[int]) -> list[Row]:
        wanted = np.unique(np.fromiter(keys, np.int64))
        numbers = np.searchsorted(self._firsts[table], wanted, side="right") - 1
        found = []
        for number in np.unique(numbers[numbers >= 0]).tolist():
            part = self._part(table, number)
            stored, sought = part.column(0).to_numpy(), wanted[numbers == number]
            starts, stops = stored.searchsorted(sought), stored.searchsorted(sought, "right")
            places = [at for span in map(range, starts.tolist(), stops.tolist()) for at in span]
            found += _tuples(part.take(pa.array(places, pa.int64())), columns)
        return found

    def _part(self, table: str, number: int) -> pa.Table:
        key = (table, number)
        if key not in self._parts:
            while self._bytes > _CACHED_BYTES:
                self._bytes -= self._parts.popitem(last=False)[1].nbytes
            self._parts[key] = _read(_path(self._folder, table, number))
            self._bytes += self._parts[key].nbytes
        self._parts.move_to_end(key)
        return self._parts[key]


def _parts(tables: CrawlTables, name: str) -> Iterator[pa.Table]:
    columns = list(metadata.tables[name].columns)[1:]
    schema = pa.schema([(c.name, _ARROW_TYPES[c.type.python_type]) for c in columns])
    for chunk in scan(tables, name, schema.names[1:], _PART_ROWS[name]):
        yield pa.table(list(zip(*chunk, strict=True)), schema=schema)


def _index_parts(tables: CrawlTables, size: int) -> Iterator[pa.Table]:
    digests = tables.numbers("urls", "digest", size)
    ids = np.argsort(digests)
    digests, start = digests[ids], 0
    while start < size:
        # The spellings of a page stay in one part.
        stop = digests.searchsorted(digests[min(start + _INDEX_PART_ROWS, size) - 1], "right")
        yield pa.table({"digest": digests[start:stop], "id": ids[start:stop]})
        start = int(stop)


def _write(folder: Path, name: str, parts: Iterable[pa.Table]) -> list[int]:
    (folder / name).mkdir(parents=True)
    firsts = []
    for number, part in enumerate(parts):
        pq.write_table(part, _path(folder, name, number), compression="zstd", use_dictionary=False)
        firsts.append(part.column(0)[0].as_py())
    return firsts


def _size(folder: Path, name: str, parts: int) -> int:
    return _read(_path(folder, name, parts - 1), ["id"])["id"][-1].as_py() + 1 if parts else 0


def _read(path: Path, columns: list[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(columns, use_threads=False)


def _path(folder: Path, table: str, number: int) -> Path:
    return folder / table / f"part-{number:05}.parquet"


def _tuples(part: pa.Table, columns: Sequence[str]) -> list[Row]:
    return list(zip(*[part[column].to_pylist() for column in columns], strict=True))
