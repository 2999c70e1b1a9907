"""A Parquet export reads exactly as the store does."""

from pathlib import Path

import numpy as np
import pytest

from linkcrawl.pipelines.store import Reader, Store, parquet
from tests.support.stores import at, fill, page_at, random_pages


@pytest.mark.parametrize("count", [0, 150])
def test_an_export_reads_as_the_store(
    store: Store, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, count: int
) -> None:
    monkeypatch.setattr(parquet, "_PART_ROWS", dict.fromkeys(parquet._PART_ROWS, 50))
    monkeypatch.setattr(parquet, "_INDEX_PART_ROWS", 7)
    monkeypatch.setattr(parquet, "_CACHED_BYTES", 20_000)
    spellings = [page_at(f"/s{n}", f"/s{n}/", f"/s{n}/index.html") for n in range(count // 5)]
    stored = store.reader(fill(store, random_pages(2, count) + spellings, at("/p/0")))
    parquet.export_parquet(stored.tables, tmp_path / "export")
    exported = Reader(parquet.ParquetTables(tmp_path / "export"), stored.crawl)

    assert list(exported.pages()) == list(stored.pages())
    urls = [*stored.graph().urls, at("/unknown")]
    assert exported.get(urls) == stored.get(urls)
    assert exported.states(urls) == stored.states(urls)
    for name in ("alias", "depth", "status", "page_blocks", "targets", "card_ids", "starts"):
        assert np.array_equal(getattr(exported.graph(), name), getattr(stored.graph(), name))
    assert list(exported.graph().anchors) == list(stored.graph().anchors)
