"""The files in an archive, and in the archives inside it. Nothing is written to disk."""

import bz2
import gzip
import lzma
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from tarfile import BLOCKSIZE
from typing import Any, NamedTuple
from zipfile import ZipInfo

from ..errors import UnreadableError
from . import tars, zips
from .bulk import is_beside_the_gazettes, passed_over
from .encodings import decoded_name
from .limits import EXPANSION, FREE_EXPANSION, MEMBERS, NESTING, OverLimitError, check_expansion
from .record import Reject
from .signatures import packing_of
from .sources import OFFICE_MANIFEST, Source, is_litter
from .streams import Content, DamagedError, Opener, Stream, Tape, Unpacked, Window

HELD_BYTES = 16 << 20  # a member up to this size is unpacked once, into memory

_OFFICE_FOLDERS = ("_rels/", "docProps/", "xl/", "word/")
_DECOMPRESSORS: dict[str | None, Callable[[Any], Stream]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}


class _Member(NamedTuple):
    path: str  # empty for what a compressed file holds
    size: int
    open: Opener | None  # None for a link or a device


def unpack(source: Source) -> Iterator[Source | Reject]:
    """Each file in turn, or just the source if it is no archive. A file can be read until the next one is taken."""
    unpacking = _Unpacking(source.size)
    yield from unpacking.files_in(source, depth=1)
    if unpacking.passed_over:
        source.say(passed_over(source.name, unpacking.passed_over))


class _Unpacking:
    """One file of the user's. The limits are on all that is inside it, however deep."""

    def __init__(self, packed_size: int) -> None:
        self.passed_over = 0
        self._packed_size = packed_size
        self._members = self._size = 0
        self._is_over_a_limit = False

    def files_in(self, source: Source, depth: int) -> Iterator[Source | Reject]:
        has_given = False
        try:
            if not _is_archive(source):
                yield source
                return
            NESTING.check(depth)
            for member in self._members_of(source):
                for file in self._files_of(member, source, depth):
                    has_given = True
                    yield file
                if self._is_over_a_limit:
                    return
            if depth == 1 and not has_given:
                raise UnreadableError("it is an archive with no document in it")
        except UnreadableError as error:
            yield Reject(source.name, f"{error}. The files before that point were read" if has_given else str(error))

    def _files_of(self, member: _Member, archive: Source, depth: int) -> Iterator[Source | Reject]:
        if any(map(is_litter, member.path.split("/"))):
            return
        name = f"{archive.name}/{member.path}" if member.path else archive.name
        try:
            if is_beside_the_gazettes(member.path, lambda: _source(name, member, archive).head):
                self.passed_over += 1
            else:
                yield from self.files_in(_source(name, member, archive), depth + 1)
        except UnreadableError as error:
            yield Reject(name, str(error))

    def _members_of(self, archive: Source) -> Iterator[_Member]:
        if archive.packing == "zip":
            return self._zip_members(archive)
        if archive.packing == "tar":
            return self._tar_members(archive.content.open)
        return self._compressed_members(archive)

    def _compressed_members(self, archive: Source) -> Iterator[_Member]:
        open_stream = partial(_open_decompressed, archive)
        with open_stream() as file:
            is_tar = packing_of(file.read(BLOCKSIZE)) == "tar"
            while not is_tar and file.read1():  # nothing else tells the size
                pass
            size = file.tell()
        if is_tar:
            _refuse_if_its_opening_swells(archive)
            yield from self._tar_members(open_stream)
        else:
            self._count(1, size)
            yield _Member("", size, open_stream)

    def _tar_members(self, open_stream: Opener) -> Iterator[_Member]:
        with Tape(open_stream) as tape:
            for member in tars.tar_members(tape):
                self._count(1, member.size)
                if not member.isdir():
                    is_plain = member.isfile() and not member.issparse()
                    opener = partial(Window, tape, member.offset_data, member.size) if is_plain else None
                    yield _Member(_path(tars.stored_name(member)), member.size, opener)

    def _zip_members(self, archive: Source) -> Iterator[_Member]:
        with Tape(archive.content.open) as tape:
            for member in self._zip_directory(archive, tape):
                if not member.filename.endswith(("/", "\\")):
                    opener = (
                        None if stat.S_ISLNK(member.external_attr >> 16) else partial(zips.open_member, tape, member)
                    )
                    yield _Member(_path(zips.stored_name(member)), member.file_size, opener)

    def _zip_directory(self, archive: Source, tape: Tape) -> Iterator[ZipInfo]:
        try:
            members = archive.members
        except DamagedError:
            for member in zips.salvaged_members(tape, archive.size):
                if member.filename == OFFICE_MANIFEST or member.filename.startswith(_OFFICE_FOLDERS):
                    raise UnreadableError("it is a damaged or incomplete Excel or Word file") from None
                self._count(1, member.file_size)
                yield member
            raise
        self._count(len(members), sum(member.file_size for member in members))
        # By name, like a folder, unless that would mean going back and forth in another archive.
        is_streamed = archive.content.is_streamed
        yield from sorted(members, key=lambda member: member.header_offset if is_streamed else member.filename)

    def _count(self, members: int, size: int) -> None:
        self._members += members
        self._size += size
        try:
            MEMBERS.check(self._members)
            check_expansion(self._size, self._packed_size)
        except OverLimitError:
            self._is_over_a_limit = True
            raise


def _is_archive(source: Source) -> bool:
    try:
        return source.is_archive
    except DamagedError:  # a ZIP file, of which something may be left
        return True


@contextmanager
def _open_decompressed(source: Source) -> Iterator[Stream]:
    with source.content.open() as packed:
        yield Unpacked(_DECOMPRESSORS[source.packing](packed), packed)


def _refuse_if_its_opening_swells(source: Source) -> None:
    """Unpacking is quick, and reading all the small members that come before the limit is not."""
    opening = Source(source.name, source.head[: 2 * FREE_EXPANSION // EXPANSION.most])
    with suppress(DamagedError), _open_decompressed(opening) as file:
        while file.read1():
            pass


def _source(name: str, member: _Member, archive: Source) -> Source:
    if not member.open:
        raise UnreadableError("it is a link, a device or a sparse file, and is not followed")
    if member.size > HELD_BYTES:
        return Source(name, Content(member.size, member.open, is_streamed=True), archive.say)
    with member.open() as file:
        return Source(name, file.read(), archive.say)


def _path(stored: bytes) -> str:
    """Backslashes are told apart only after decoding, since one is the second byte of 表 in CP932."""
    return "/".join(part for part in decoded_name(stored).replace("\\", "/").split("/") if part not in ("", ".", ".."))
