"""Which faults may pass by themselves: a busy file, or a network share that is away."""

import errno
import os

import duckdb

_ERRNOS = (
    errno.EAGAIN,
    errno.EBUSY,
    errno.EHOSTDOWN,
    errno.EHOSTUNREACH,
    errno.EIO,
    errno.ENETDOWN,
    errno.ENETRESET,
    errno.ENETUNREACH,
    errno.ESTALE,
    errno.ETIMEDOUT,
)
# A sharing or lock violation, a network path that is not found or is gone, a network error, and a timeout.
_WINDOWS_ERRORS = (32, 33, 53, 64, 59, 121)


def may_pass(error: BaseException | None) -> bool:
    """Also for an error that was raised from such a fault."""
    while error:
        if isinstance(error, OSError) and error.errno:
            return error.errno in _ERRNOS or getattr(error, "winerror", None) in _WINDOWS_ERRORS
        # Polars and DuckDB give only the system's words.
        if isinstance(error, OSError | duckdb.IOException) and any(os.strerror(n) in str(error) for n in _ERRNOS):
            return True
        error = error.__cause__
    return False
