"""Finding the user's files, and opening them."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from lzma import LZMAError
from pathlib import Path

import charset_normalizer

from ..console import say
from ..errors import BunruiError, UnreadableError
from ..lake.snapshot import latest_number

MAX_BYTES = 4 << 30  # of one file, and of all that one archive unpacks to

_UTF8_NAME = 0x800
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


class Source:
    """The content of a file, or of one member of an archive."""

    def __init__(self, name: str, data: bytes, say: Callable[[str], None] = say) -> None:
        self.name = name
        self.data = data
        self.say = say  # takes what a reader has to tell the user

    @cached_property
    def text(self) -> str:
        """Empty if the content is not text."""
        return decoded(self.data)

    @cached_property
    def members(self) -> list[zipfile.ZipInfo]:
        """Empty if the content is not a ZIP file."""
        if not self.data.startswith(b"PK\x03\x04"):
            return []
        try:
            members = self._archive.infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise UnreadableError("it is a damaged or incomplete ZIP or Excel file") from error
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise UnreadableError(f"it unpacks to more than the limit of {MAX_BYTES >> 30} GiB")
        return members

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"\xd0\xcf\x11\xe0") or any(m.filename.startswith("xl/") for m in self.members)

    @property
    def is_archive(self) -> bool:
        # Office documents are ZIP files too.
        return bool(self.members) and "[Content_Types].xml" not in self._archive.namelist()

    def unpack(self) -> Iterator[tuple[str, Callable[[], "Source"]]]:
        """The name of each member of an archive, or else of just this, and a way to open it that may fail alone."""
        if not self.is_archive:
            yield self.name, lambda: self
            return
        for member in sorted(self.members, key=lambda member: member.filename):
            # Without the flag, zipfile has read the name as CP437, whatever it was written in.
            path = member.filename if member.flag_bits & _UTF8_NAME else decoded(member.filename.encode("cp437"))
            if not member.is_dir() and not any(map(_is_litter, path.split("/"))):
                name = f"{self.name}/{path or member.filename}"
                yield name, partial(self._open_member, name, member)

    def _open_member(self, name: str, member: zipfile.ZipInfo) -> "Source":
        try:
            return Source(name, self._archive.read(member), self.say)
        except (zipfile.BadZipFile, zlib.error, LZMAError, OSError, ValueError, RuntimeError, EOFError) as error:
            raise UnreadableError("it is damaged or needs a password") from error

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.data))


def decoded(data: bytes) -> str:
    encodings = ["utf_8", "utf_16", "cp932", "euc_jp"]
    return str(charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=10).best() or "")


def open_source(path: Path, name: str | None = None, say: Callable[[str], None] = say) -> Source:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB: split it")
        return Source(name or printable(path), path.read_bytes(), say)
    except OSError as error:
        raise UnreadableError(f"it cannot be opened: {error.strerror}") from error


def printable(path: Path | str) -> str:
    """A name in another encoding than the system's cannot be stored as it is."""
    return str(path).encode(errors="replace").decode()


def find_files(paths: Iterable[Path], lake: Path) -> list[Path]:
    """The files named, and those in the folders named, apart from hidden files and lakes."""
    found: list[Path] = []
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise BunruiError(f"{printable(path)} does not exist.")
        found += _walk(path, lake, set()) if path.is_dir() else [path]
    if not found:
        raise BunruiError("There are no files to read in the folders given.")
    return list({path.resolve(): path for path in found}.values())


def _walk(folder: Path, lake: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() != lake and path.resolve() not in visited and not latest_number(path):
            yield from _walk(path, lake, visited)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER
