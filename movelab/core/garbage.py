"""A pause of Python's collector of reference cycles, for work that makes many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Do not look for cycles within the block, or within the function that this decorates.

    Rows of a table form no cycles, and searching them again and again takes a third of the time.
    """
    if was_enabled := gc.isenabled():  # Else another thread has paused it, and will go on.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
