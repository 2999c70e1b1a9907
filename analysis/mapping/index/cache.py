"""Keep indexed records on disk, so that a later run reads neither the file nor builds the index.

An entry is a folder of Arrow and NumPy files, which are mapped into memory and hold no code.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.index.postings import Postings
from linkcrawl.analysis.mapping.names.kinds import COMPARERS
from linkcrawl.analysis.mapping.records import Records, RecordSource, TextColumn, load_records

# Raise this when the same records would be indexed differently.
_INDEX_VERSION = 2
MAX_ENTRIES = 8  # the least recently used go first
_PREFIX = "records-"
_ARRAYS = ("keys", "signatures", "rows")


def open_catalogue(source: RecordSource, kind: str, folder: Path | None) -> tuple[Catalogue, bool]:
    """The source's catalogue, and whether the cache had it.

    The cache is only a short cut: one that is damaged or cannot be written is passed over.
    """
    fingerprint = source.fingerprint()
    if folder is None or fingerprint is None:
        return Catalogue(load_records(source), kind), False
    # One entry for each way to read a file, so that a changed file replaces its old index.
    entry = folder / (_PREFIX + _digest(Path(source.location).resolve(), source, kind))
    stop_words = [sorted(comparer.spelling.stop_words) for comparer in COMPARERS.values()]
    stamp = _digest(_INDEX_VERSION, fingerprint, stop_words)
    with contextlib.suppress(OSError, ValueError, LookupError, EOFError, pa.ArrowException):
        if catalogue := _load(entry, stamp):
            return catalogue, True
    catalogue = Catalogue(load_records(source), kind)
    if source.fingerprint() == fingerprint:
        with contextlib.suppress(OSError):
            _save(catalogue, entry, stamp)
            _prune(folder)
    return catalogue, False


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def _load(entry: Path, stamp: str) -> Catalogue | None:
    facts = json.loads((entry / "facts.json").read_text("utf-8"))
    if facts["stamp"] != stamp:
        return None
    table = pa.ipc.open_file(pa.memory_map(str(entry / "records.arrow"))).get_batch(0)
    ids, names, aliases, *context = map(TextColumn, table.columns)
    by_header = dict(zip(facts["context"], context, strict=True))
    records = Records(ids, names, aliases, by_header, facts["column"], tuple(facts["notes"]))
    catalogue = Catalogue(records, facts["kind"])
    keys, signatures, rows = (
        np.asarray(np.load(entry / f"{n}.npy", mmap_mode="r")) for n in _ARRAYS
    )
    catalogue.index = Postings(keys, signatures, catalogue.comparer.spelling), rows
    with contextlib.suppress(OSError):
        entry.touch()
    return catalogue


def _save(catalogue: Catalogue, entry: Path, stamp: str) -> None:
    records = catalogue.records
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        draft = Path(scratch) / "entry"
        draft.mkdir(mode=0o700)  # it holds a copy of the user's records
        columns = [records.ids, records.names, records.aliases, *records.context.values()]
        table = pa.record_batch({str(n): column.array for n, column in enumerate(columns)})
        with pa.ipc.new_file(str(draft / "records.arrow"), table.schema) as file:
            file.write_batch(table)
        postings, rows = catalogue.index
        for name, array in zip(_ARRAYS, (postings.keys, postings.signatures, rows), strict=True):
            np.save(draft / f"{name}.npy", array)
        facts = {
            "stamp": stamp,
            "kind": catalogue.comparer.kind,
            "column": records.column,
            "context": list(records.context),
            "notes": records.notes,
        }
        (draft / "facts.json").write_text(json.dumps(facts), "utf-8")
        shutil.rmtree(entry, ignore_errors=True)
        draft.rename(entry)


def _prune(folder: Path) -> None:
    entries = sorted(
        folder.glob(_PREFIX + "[0-9a-f]" * 32), key=lambda path: path.stat().st_mtime_ns
    )
    for entry in entries[:-MAX_ENTRIES]:
        shutil.rmtree(entry, ignore_errors=True)
