"""What runs on a Dask worker."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TypeVar

from linkcrawl.analysis.sharing.maps import release_pages
from linkcrawl.pipelines.store import Crawl, Reader

Part = TypeVar("Part")
Result = TypeVar("Result")

# A reader keeps its graph and caches from one part to the next, and is not safe across threads.
_readers: dict[tuple[Path, int], Reader] = {}


def run_part(
    function: Callable[[Reader, Part], Result], folder: Path, crawl: Crawl, part: Part
) -> Result:
    key = (folder, threading.get_ident())
    if key not in _readers:
        from linkcrawl.pipelines.store.parquet import ParquetTables  # Arrow takes 35 MB.

        _readers[key] = Reader(ParquetTables(folder), crawl)
    result = function(_readers[key], part)
    release_pages()
    return result


def run_file(function: Callable[[Part], Result], path: Path) -> Result:
    return function(pickle.loads(path.read_bytes()))


def forget(folder: Path) -> None:
    for key in list(_readers):
        if key[0] == folder:
            del _readers[key]


def code_version() -> str:
    try:
        return version("linkcrawl")
    except PackageNotFoundError:
        return "of an unknown version"
