"""How much an .xls would take in memory, from its records alone. Its reader loads every sheet at once."""

import struct
from collections.abc import Iterator
from itertools import pairwise

from .limits import CELLS, COLUMNS, WORKBOOK, check_expansion

_SMALLEST_STREAM = 4096  # a smaller one is kept in the short sectors of the root's stream
_SHORT_SECTOR = 64
_ENTRY = struct.Struct("<64sH50xLL4x")  # of the directory: a stream's name and its length, first sector and size

_END, _PASSWORD, _SHEET, _DIMENSIONS = 0xA, 0x2F, 0x85, 0x200
_TEXTS, _CONTINUED, _SHARED_TEXT, _NUMBERS = 0xFC, 0x3C, 0xFD, 0xBD
_FILLED_CELLS = {_SHARED_TEXT, _NUMBERS, 0x6, 0xD6, 0x203, 0x204, 0x205, 0x27E}
_WIDE, _HAS_READING, _HAS_FORMATS = 0x1, 0x4, 0x8


def refuse_xls_if_it_swells(data: bytes) -> None:
    """Raises ValueError, LookupError or struct.error if it is damaged."""
    book = memoryview(_book(data))
    starts: list[int] = []
    texts: list[memoryview] = []
    opened = None
    for kind, body in _records(book):
        opened = opened if kind == _CONTINUED else kind
        if opened == _TEXTS:
            texts.append(body)
        elif kind == _SHEET:
            starts += struct.unpack_from("<L", body)
        elif kind == _PASSWORD:
            raise ValueError("what follows is encrypted")
    lengths = dict(enumerate(_text_lengths(texts)))
    sheets = [_measure(book[start:end], lengths) for start, end in pairwise([*sorted(starts), len(book)])]
    CELLS.check(sum(cells for cells, _ in sheets))
    check_expansion(shared := sum(size for _, size in sheets), len(data))
    WORKBOOK.check(shared)


def _measure(sheet: memoryview, text_lengths: dict[int, int]) -> tuple[int, int]:
    """The cells of its rectangle, and the bytes of the texts that they share."""
    height = width = shared = claimed = 0
    for kind, body in _records(sheet):
        if kind == _DIMENSIONS:  # room is taken for these
            top, bottom, _, right = struct.unpack_from("<LLHH" if len(body) > 10 else "<4H", body)
            claimed = max(claimed, bottom and (bottom - top) % 2**32 * right)
        elif kind in _FILLED_CELLS:
            row, column = struct.unpack_from("<HH", body)
            height = max(height, row + 1)
            width = max(width, column + (len(body) // 6 - 1 if kind == _NUMBERS else 1))
            shared += text_lengths.get(struct.unpack_from("<L", body, 6)[0], 0) if kind == _SHARED_TEXT else 0
    CELLS.check(claimed)
    COLUMNS.check(width)
    return height * width, shared


def _records(part: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Of a sheet, or of what the sheets have in common."""
    end = 0
    while True:
        kind, length = struct.unpack_from("<HH", part, end)
        if kind == _END:
            return
        yield kind, part[end + 4 : (end := end + 4 + length)]


def _text_lengths(records: list[memoryview]) -> Iterator[int]:
    """In bytes of UTF-8, at most. A text may run into the next record, which says anew how wide its characters are."""
    rest = iter(records)
    record, at = next(rest, b""), 8
    while True:
        while at >= len(record):
            if (following := next(rest, None)) is None:
                return
            record, at = following, at - len(record)
        characters, flags = struct.unpack_from("<HB", record, at)
        layout = struct.Struct("<3x" + "H" * bool(flags & _HAS_FORMATS) + "L" * bool(flags & _HAS_READING))
        counts = list(layout.unpack_from(record, at))
        trailing = (counts.pop() if flags & _HAS_READING else 0) + 4 * sum(counts)
        yield 3 * characters
        at += layout.size
        while characters > (fitting := (len(record) - at) >> (flags & _WIDE)):
            if not (record := next(rest, b"")):
                return
            characters, flags, at = characters - fitting, record[0], 1
        at += (characters << (flags & _WIDE)) + trailing


def _book(data: bytes) -> bytes:
    """An .xls is a small file system, in which the workbook is one stream."""
    shift, directory, short_table, more = struct.unpack_from("<30xH16xL8xL4xL", data)
    if shift not in (9, 12):
        raise ValueError("its sectors have no known size")
    size = 1 << shift
    sectors = memoryview(data)[size:]
    count = -(-len(sectors) // size)
    listed = _numbers(data[76:512])  # the sectors of the table that chains all sectors
    while more < count and len(listed) < count:
        *numbers, more = _numbers(sectors[more * size :][:size])
        listed += numbers
    table = _numbers(b"".join(sectors[number * size :][:size] for number in listed[: count * 4 // size + 1]))
    root, *entries = _ENTRY.iter_unpack(_stream(sectors, size, table, directory))
    streams = {name[: n - 2].decode("utf-16-le", "replace").lower(): place for name, n, *place in reversed(entries)}
    first, length = streams.get("workbook") or streams["book"]
    if length >= _SMALLEST_STREAM:
        return _stream(sectors, size, table, first)[:length]
    short_sectors = memoryview(_stream(sectors, size, table, root[2]))
    return _stream(short_sectors, _SHORT_SECTOR, _numbers(_stream(sectors, size, table, short_table)), first)[:length]


def _stream(sectors: memoryview, size: int, table: list[int], number: int) -> bytes:
    chain: dict[int, memoryview] = {}
    while number < len(table):
        if number in chain:
            raise ValueError("its sectors go round in a circle")
        chain[number] = sectors[number * size :][:size]
        number = table[number]
    return b"".join(chain.values())


def _numbers(data: bytes | memoryview) -> list[int]:
    return list(struct.unpack_from(f"<{len(data) // 4}L", data))
