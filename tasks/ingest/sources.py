"""Finding the user's files, and opening them."""

import io
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast
from zipfile import ZipInfo

from ..console import say
from ..errors import BunruiError, UnreadableError
from ..lake.snapshot import latest_number
from ..passing_faults import may_pass
from .bulk import is_beside_the_gazettes, passed_over
from .encodings import UTF8, codec_of, codec_of_opening
from .limits import DOCUMENT, FILE, LINE, PDF, WORKBOOK, check_expansion
from .signatures import packing_of, why_never_read
from .streams import BLOCK_BYTES, Content, Stream, Tape
from .zips import listed_members, open_member

CANNOT_BE_OPENED = "it cannot be opened"
HEAD_BYTES = 1 << 20
OFFICE_MANIFEST = "[Content_Types].xml"  # Office documents are ZIP files too

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_CHARACTER_BYTES = 4  # at most
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_LOOKS_LIKE_A_FILE = re.compile(
    r".{1,250}\.(txt|xml|csv|tsv|xlsx?|parquet|jsonl?|docx?|pdf|zip|tar|t?gz|bz2|xz|md)", re.IGNORECASE
)


class Source:
    """A file, or one member of an archive. Only its head is kept in memory.

    Raises UnreadableError where the head is enough to refuse it.
    """

    def __init__(self, name: str, content: Content | bytes, say: Callable[[str], None] = say) -> None:
        self.name = name
        self.say = say  # takes what a reader has to tell the user
        content = Content.of(content) if isinstance(content, bytes) else content
        FILE.check(content.size)
        with content.open() as file:
            self.head = file.read(HEAD_BYTES)
        self.content = Content.of(self.head) if len(self.head) < HEAD_BYTES else content
        self.size = self.content.size
        self.packing = packing_of(self.head)
        if not self.packing:
            self._refuse_at_sight()

    def _refuse_at_sight(self) -> None:
        if reason := why_never_read(self.head):
            raise UnreadableError(reason)
        if self.head.startswith(b"%PDF"):
            PDF.check(self.size)
        elif self.head.startswith(_OLD_OFFICE):
            WORKBOOK.check(self.size)

    def shortened(self, size: int) -> "Source":
        """To that size and the rest of the line, if the line ends soon."""
        with self.content.open() as file:
            return Source(self.name, file.read(size) + file.readline(HEAD_BYTES), self.say)

    def data(self) -> bytes:
        with self.content.open() as file:
            return file.read()

    def text(self, characters: int = -1) -> str:
        """All of it, or its opening. Empty if the content is not text."""
        if characters < 0:
            DOCUMENT.check(self.size)
            return self.data().decode(self._codec, "replace") if self._codec else ""
        codec = self._opening_codec
        return self.head[: (characters + 1) * _CHARACTER_BYTES].decode(codec, "ignore")[:characters] if codec else ""

    def as_utf8(self) -> bytes:
        DOCUMENT.check(self.size)
        return self.data().removeprefix(BOM_UTF8) if self._codec == UTF8 else self.text().encode()

    def lines(self) -> Iterator[str]:
        """There are none if the content is not text."""
        if not self._codec:
            if self._opening_codec:
                raise UnreadableError("its text cannot be decoded to the end: it may be cut off or damaged")
            return
        with self.content.open() as file, io.TextIOWrapper(cast("IO[bytes]", file), self._codec, newline="") as text:
            try:
                # Files that were joined keep their byte order marks, and Windows' `copy` adds a Ctrl+Z.
                yield from (line.removeprefix("\ufeff") for line in text if line != "\x1a")
            except UnicodeError as error:
                raise UnreadableError("it was changed while it was being read") from error

    @cached_property
    def _codec(self) -> str | None:
        with self.content.open() as file:
            return codec_of(file.read(HEAD_BYTES), _blocks(file))

    @cached_property
    def _opening_codec(self) -> str | None:
        """A huge file is not gone through just to learn that no reader takes it."""
        return self._codec if self.size <= DOCUMENT.most else codec_of_opening(self.head)

    @cached_property
    def members(self) -> list[ZipInfo]:
        """Empty if the content is not a ZIP file."""
        if self.packing != "zip":
            return []
        with Tape(self.content.open) as tape:
            members = listed_members(tape, self.size)
            if _is_office(members):
                _check_office_parts(tape, members, self.size)
        return members

    def part(self, name: str) -> bytes:
        """Of an Office document. Empty if there is none of that name."""
        for member in self.members if not self.is_archive else ():
            if member.filename == name:
                with Tape(self.content.open) as tape, open_member(tape, member) as file:
                    return file.read()
        return b""

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith(_OLD_OFFICE) or any(m.filename.startswith("xl/") for m in self.members)

    @property
    def is_parquet(self) -> bool:
        return self.head.startswith(b"PAR1")

    @property
    def is_archive(self) -> bool:
        return bool(self.packing) and not _is_office(self.members)


def _is_office(members: list[ZipInfo]) -> bool:
    return any(member.filename == OFFICE_MANIFEST for member in members)


def _check_office_parts(tape: Tape, parts: list[ZipInfo], packed_size: int) -> None:
    """The libraries that open them would unpack a part to its end, whatever size it states."""
    WORKBOOK.check(size := sum(part.file_size for part in parts))
    check_expansion(size, packed_size)
    for part in sorted(parts, key=lambda part: part.header_offset):
        with open_member(tape, part) as file:
            while file.read1():
                pass


def _blocks(file: Stream) -> Iterator[bytes]:
    """Of a text, which is refused before anything holds an endless line of it."""
    unbroken = 0
    while block := file.read(BLOCK_BYTES):
        unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
        if unbroken > DOCUMENT.most:
            raise LINE.error()
        yield block


def open_source(path: Path, name: str | None = None, say: Callable[[str], None] = say) -> Source:
    with _opening():
        size = path.stat().st_size
    return Source(name or printable(path), Content(size, partial(_open_file, path)), say)


@contextmanager
def _open_file(path: Path) -> Iterator[Stream]:
    with _opening(), path.open("rb") as file:
        yield file


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if may_pass(error):  # the run is tried again, rather than made with a part of the file
            raise
        raise UnreadableError(f"{CANNOT_BE_OPENED}: {error.strerror}") from error


def printable(path: Path | str) -> str:
    """A name in another encoding than the system's cannot be stored as it is."""
    return str(path).encode(errors="replace").decode()


def names_a_file(text_or_file: str | Path) -> bool:
    """Also one that is missing, whose name must not be taken for the text."""
    # Unlike Path.exists, this answers no to a text that is too long to be a name.
    exists = os.path.exists(text_or_file)  # noqa: PTH110
    return exists or isinstance(text_or_file, Path) or bool(_LOOKS_LIKE_A_FILE.fullmatch(text_or_file))


def find_files(paths: Iterable[Path], lake: Path) -> list[Path]:
    """The files named, and those in the folders named, apart from hidden files and lakes."""
    found: list[Path] = []
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise BunruiError(f"{printable(path)} does not exist.")
        found += files_in(path, [lake]) if path.is_dir() else [path]
    if not found:
        raise BunruiError("There are no files to read in the folders given.")
    return list({path.resolve(): path for path in found}.values())


def files_in(folder: Path, avoided: Iterable[Path]) -> list[Path]:
    """Those worth reading, and none from the avoided folders within it, which are given resolved."""
    files, root = list(_walk(folder, set(avoided))), folder.resolve()
    kept = [
        path
        for path in files
        if not is_beside_the_gazettes((root / path.relative_to(folder)).as_posix(), partial(_head_of, path))
    ]
    if len(kept) < len(files):
        say(passed_over(printable(folder), len(files) - len(kept)))
    return kept


def _head_of(path: Path) -> bytes:
    try:
        return open_source(path).head
    except UnreadableError:  # whoever reads it will say so
        return b""


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_litter(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in visited:
            try:
                yield from () if latest_number(path) else _walk(path, visited)
            except PermissionError:  # it stands for its files, as one that cannot be opened
                yield path


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER
