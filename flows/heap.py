"""The C heap of a process that the command line owns. A program that calls the flows keeps its own settings."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap that holds on to the largest arrays it has had: a fifth of a rebuild's memory."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
