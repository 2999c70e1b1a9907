"""Hold back the cycle collector during work that makes many objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Nearly all of a page's objects are freed by their counts, so at Python's default of 700 the
# cycle collector takes a tenth of a crawl's time to find almost nothing.
_OBJECTS_PER_COLLECTION = 20_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reference counts still free what is dropped. Only the costly scans are put off."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def collecting_its_own() -> Iterator[None]:
    """For a step that makes some cycles within a long pause. It scans only new objects."""
    yield
    if not gc.isenabled():
        gc.collect(0)


@contextmanager
def collecting_less_often() -> Iterator[None]:
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, _OBJECTS_PER_COLLECTION), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
