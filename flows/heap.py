"""The heap of a process that the command line owns. A program that calls the flows keeps its own settings."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap that holds on to the largest arrays it has had: a fifth of a rebuild's memory."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Imports make a million objects that last, which the collector would otherwise visit again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
