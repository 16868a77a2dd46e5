"""Keeping Python's garbage collector out of the way of work on many logs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def only_new_garbage() -> Iterator[None]:
    """Otherwise every few batches set off a search through all of the loaded code."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
