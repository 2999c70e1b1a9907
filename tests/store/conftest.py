from collections.abc import Iterator

import pytest

from linkcrawl.pipelines.store import Store


@pytest.fixture
def store(store_location: str) -> Iterator[Store]:
    with Store.open(store_location, create=True) as opened:
        yield opened
