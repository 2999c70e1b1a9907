"""Keep indexed records on disk for a later run.

An entry is a folder of Arrow and NumPy files, which are mapped into memory and hold no code.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import mmap
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from linkcrawl.analysis.mapping.domains.choice import DOMAINS
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.index.postings import Postings
from linkcrawl.analysis.mapping.keys.index import KeyIndex
from linkcrawl.analysis.mapping.records import (
    KeyColumn,
    Records,
    RecordSource,
    TextColumn,
    load_records,
)
from linkcrawl.analysis.sharing.maps import map_file

# Raise this when the same records would be indexed differently.
_INDEX_VERSION = 5
MAX_ENTRIES = 8  # the least recently used go first
_PREFIX = "records-"


def open_catalogue(
    source: RecordSource,
    kind: str,
    folder: Path | None,
    load: Callable[[RecordSource], Records] = load_records,
) -> tuple[Catalogue, bool]:
    """The source's catalogue, and whether the cache had it.

    The cache is only a short cut: one that is damaged or cannot be written is passed over.
    """
    fingerprint = source.fingerprint()
    if folder is None or fingerprint is None:
        return Catalogue(load(source), kind), False
    # One entry for each way to read a file, so that a changed file replaces its old index.
    entry = folder / (_PREFIX + _digest(Path(source.location).resolve(), source, kind))
    stop_words = [sorted(domain.spelling.stop_words) for domain in DOMAINS.values()]
    stamp = _digest(_INDEX_VERSION, fingerprint, stop_words)
    with contextlib.suppress(OSError, ValueError, LookupError, EOFError, pa.ArrowException):
        catalogue = _load(entry, stamp)
        with contextlib.suppress(OSError):
            entry.touch()
        return catalogue, True
    catalogue = Catalogue(load(source), kind)
    if source.fingerprint() == fingerprint:
        with contextlib.suppress(OSError):
            _save(catalogue, entry, stamp)
            _prune(folder)
    return catalogue, False


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def _load(entry: Path, stamp: str) -> Catalogue:
    facts = json.loads((entry / "facts.json").read_text("utf-8"))
    if facts["stamp"] != stamp:
        raise LookupError("The entry is of other records.")

    def array(name: str) -> Any:
        file = map_file(entry / f"{name}.npy")
        np.lib.format.read_magic(file)
        (size,), _, kind = np.lib.format.read_array_header_1_0(file)
        return np.frombuffer(file, kind, size, file.tell())

    catalogue = Catalogue(_load_records(map_file(entry / "records.arrow"), facts), facts["kind"])
    postings = Postings(array("keys"), array("signatures"), catalogue.domain.spelling)
    catalogue.index = postings, array("rows")
    catalogue.key_indexes = {
        header: KeyIndex(array(f"key-{number}"), array(f"key-{number}-rows"))
        for number, header in enumerate(facts["keys"])
    }
    return catalogue


def _load_records(file: mmap.mmap, facts: dict[str, Any]) -> Records:
    table = pa.ipc.open_file(pa.py_buffer(file)).get_batch(0)
    columns = map(TextColumn, table.columns)
    return Records(
        next(columns),
        next(columns),
        next(columns),
        context={header: next(columns) for header in facts["context"]},
        keys=tuple(
            KeyColumn(header, kind, next(columns)) for header, kind in facts["keys"].items()
        ),
        sites=next(columns, None),
        column=facts["column"],
        notes=tuple(facts["notes"]),
        headers=tuple(facts["headers"]),
    )


def _save(catalogue: Catalogue, entry: Path, stamp: str) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        draft = Path(scratch) / "entry"
        draft.mkdir(mode=0o700)  # it holds a copy of the user's records
        _write(catalogue, draft, stamp)
        shutil.rmtree(entry, ignore_errors=True)
        draft.rename(entry)


def _write(catalogue: Catalogue, folder: Path, stamp: str) -> None:
    records = catalogue.records
    columns = [records.ids, records.names, records.aliases, *records.context.values()]
    columns += [key.cells for key in records.keys] + ([records.sites] if records.sites else [])
    table = pa.record_batch({str(n): column.array for n, column in enumerate(columns)})
    with pa.ipc.new_file(str(folder / "records.arrow"), table.schema) as file:
        file.write_batch(table)
    postings, rows = catalogue.index
    arrays = {"keys": postings.keys, "signatures": postings.signatures, "rows": rows}
    for number, index in enumerate(catalogue.key_indexes.values()):
        arrays |= {f"key-{number}": index.hashes, f"key-{number}-rows": index.rows}
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    facts = {
        "stamp": stamp,
        "kind": catalogue.domain.kind,
        "column": records.column,
        "context": list(records.context),
        "keys": {key.header: key.type for key in records.keys},
        "notes": records.notes,
        "headers": records.headers,
    }
    (folder / "facts.json").write_text(json.dumps(facts), "utf-8")


def _prune(folder: Path) -> None:
    entries = sorted(
        folder.glob(_PREFIX + "[0-9a-f]" * 32), key=lambda path: path.stat().st_mtime_ns
    )
    for entry in entries[:-MAX_ENTRIES]:
        shutil.rmtree(entry, ignore_errors=True)
