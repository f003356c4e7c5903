"""How large and how deep the user's files may be. Each limit is far above real files, and stated in docs/inputs.md."""

from typing import NamedTuple

from ..errors import UnreadableError

_BYTES = "bytes"


class OverLimitError(UnreadableError):
    pass


class Limit(NamedTuple):
    most: int
    unit: str
    of: str  # completes "the limit of 5 levels for …"

    def __str__(self) -> str:
        if self.unit != _BYTES:
            return f"{self.most:,} {self.unit}"
        return f"{self.most >> 30} GiB" if self.most >> 30 else f"{self.most >> 20} MiB"

    def error(self) -> OverLimitError:
        return OverLimitError(f"it is over the limit of {self} for {self.of}")

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.error()


# What is held in memory.
DOCUMENT = Limit(64 << 20, _BYTES, "the XML or text of one document")
PDF = Limit(256 << 20, _BYTES, "one PDF file")
PDF_PAGES = Limit(10_000, "pages", "one PDF file")
PDF_PAGE = Limit(16 << 20, _BYTES, "one unpacked page of a PDF, less its images")
WORKBOOK = Limit(1 << 30, _BYTES, "one Parquet file, or one unpacked workbook or Word file")
LINE = Limit(10_000_000, "characters", "one line or cell of a table")
COLUMNS = Limit(16_384, "columns", "one table")
CELLS = Limit(30_000_000, "cells", "one sheet, or all of an .xls, from A1 to the last row and column")
XML_DEPTH = Limit(256, "levels", "the depth of XML")
XML_NODES = Limit(4_000_000, "tags and attributes", "one XML file")
XML_TEXT = Limit(10_000_000, "bytes of UTF-8", "one unbroken text in XML")
XML_ENTITIES = Limit(0, "declared entities", "XML, since a gazette has none")
ZIP_DIRECTORY = Limit(256 << 20, _BYTES, "a ZIP file's list of its members")

# What is streamed.
FILE = Limit(64 << 30, _BYTES, "one file, or all that one archive unpacks to")
EXPANSION = Limit(200, "times its own size", "what a compressed file unpacks to")
MEMBERS = Limit(1_000_000, "files", "one archive")
NESTING = Limit(5, "levels", "archives inside archives")

FREE_EXPANSION = 32 << 20  # so little does no harm, however well it is compressed


def check_expansion(unpacked: int, packed: int) -> None:
    FILE.check(unpacked)
    if unpacked > FREE_EXPANSION:
        EXPANSION.check(unpacked / max(packed, 1))
