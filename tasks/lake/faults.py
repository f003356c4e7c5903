"""Polars, Arrow, DuckDB and NumPy each fail in their own way. This says what lies behind the failure."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ..errors import BunruiError, LakeError
from .damage import refuse_if_damaged
from .snapshot import current_snapshot, latest_number

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# For those that keep only the words: POSIX's, Windows' and its number, DuckDB's when it spills, and NumPy's.
_SAYS_NO_ROOM = re.compile(
    r"No space left on device|Disk quota exceeded|File too large|not enough space on the disk|os error 112\b"
    r"|max_temp_directory_size|\d+ requested and \d+ written|Not enough free space"
)
_POLARS_FAILED_TRANSFER = "Invalid thrift: transport error"  # all that it says when a header or footer does not fit
_DUCKDBS_CTRL_C = "Query interrupted"  # a bare RuntimeError
_NOT_WRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM)
_MISTAKES_IN_SQL = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


@contextmanager
def faults_explained(root: Path) -> Iterator[None]:
    """An interruption, a full disk, a read-only lake or a damaged file comes out as that. Anything else passes."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":  # as Polars may, on bad bytes
            _explain(error, root)
        raise


def _explain(error: BaseException, root: Path) -> None:
    causes = list(_causes(error))
    if any(isinstance(cause, KeyboardInterrupt) or str(cause) == _DUCKDBS_CTRL_C for cause in causes):
        raise KeyboardInterrupt from error
    if _explains_itself(error):
        return
    if lack := next(filter(_is_for_lack_of_room, causes), None):
        raise _full_disk(root, lack) from error
    if isinstance(error, OSError) and error.filename and not Path(str(error.filename)).is_relative_to(root):
        return
    if latest_number(root):
        refuse_if_damaged(current_snapshot(root))
    if _POLARS_FAILED_TRANSFER in str(error):  # of a write, since no file is damaged
        raise _full_disk(root, error) from error
    if isinstance(error, OSError) and error.errno in _NOT_WRITABLE:
        raise LakeError(
            f"The lake at {root} cannot be written to. `suggest`, `explain`, `query`, `views` and `status` work on "
            f"a read-only lake. ({error})"
        ) from error


def _full_disk(root: Path, error: BaseException) -> LakeError:
    return LakeError(
        f"The disk is full. The lake at {root} is as its last finished run left it. "
        f"Make room, and run the command again. ({str(error).splitlines()[0]})"
    )


def _explains_itself(error: BaseException) -> bool:
    """A BunruiError does, unless it only passes on what DuckDB said of a file."""
    if isinstance(error, LakeError | BrokenPipeError) or isinstance(error.__cause__ or error, _MISTAKES_IN_SQL):
        return True
    return isinstance(error, BunruiError) and not isinstance(error.__cause__, duckdb.Error)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _is_for_lack_of_room(error: BaseException) -> bool:
    return (isinstance(error, OSError) and error.errno in _NO_ROOM) or bool(_SAYS_NO_ROOM.search(str(error)))
