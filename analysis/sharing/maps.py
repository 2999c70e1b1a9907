"""Files that are mapped into memory, and giving back the pages that were read of them."""

from __future__ import annotations

import mmap
import threading
from pathlib import Path
from weakref import WeakSet

_MAPS: WeakSet[mmap.mmap] = WeakSet()
_LOCK = threading.Lock()  # A worker may have several threads.


def map_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file, _LOCK:
        _MAPS.add(mapped := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return mapped


def release_pages() -> None:
    """Leave them to the system's cache. Until then, Dask counts them as a worker's memory."""
    with _LOCK:
        for mapped in _MAPS if hasattr(mmap, "MADV_DONTNEED") else ():
            mapped.madvise(mmap.MADV_DONTNEED)
