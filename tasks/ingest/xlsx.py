"""How much an .xlsx would take in memory, from where its cells say that they are."""

import re
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipInfo

from .limits import CELLS, WORKBOOK, check_expansion
from .sources import Source
from .streams import Tape
from .zips import open_member

_CLAIMED_TEXTS = re.compile(rb"""uniqueCount\s*=\s*["']0*(\d{1,30})""")  # room is taken for them
_TEXT = re.compile(rb"<(?:\w++:)?si[\s/>]")
_CELLS = re.compile(rb"sheetData(?<=[<:]sheetData)")  # a macro may have the bare word
_DIGITS = "0123456789"


def refuse_xlsx_if_it_swells(source: Source) -> None:
    """Raises ValueError if it is damaged."""
    with Tape(source.content.open) as tape:

        def read(part: ZipInfo) -> bytes:
            with open_member(tape, part) as file:
                return file.read()

        texts = b"".join(read(part) for part in source.members if "sharedstrings" in part.filename.lower())
        CELLS.check(max(map(int, _CLAIMED_TEXTS.findall(texts)), default=0))
        lengths = {str(index): len(text) for index, text in enumerate(_TEXT.split(texts)[1:])}
        others = (read(part) for part in source.members if "sharedstrings" not in part.filename.lower())
        shared = sum(_Sheet(xml, lengths).shared_bytes for xml in others if _CELLS.search(xml))
    check_expansion(shared, source.size)
    WORKBOOK.check(shared)


class _Sheet:
    """It is refused at the first cell that makes its rectangle too large."""

    def __init__(self, xml: bytes, text_lengths: dict[str, int]) -> None:
        self.shared_bytes = self._row = self._height = self._width = 0
        self._place, self._is_shared, self._text_lengths = (0, 0), False, text_lengths
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._open, self._read
        try:
            parser.Parse(xml, True)
        except expat.ExpatError as error:
            raise ValueError("a sheet is not well-formed") from error

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        """Rows and cells that do not name their places follow each other."""
        match tag.rpartition(":")[2]:
            case "c":
                name = attributes.get("r")
                self._place = _place(name) if name is not None else (self._row, self._place[1] + 1)
                self._is_shared = attributes.get("t") == "s"
            case "v" | "is" | "f":  # a cell that is only formatted takes no room
                row, column = self._place
                if row > self._height or column > self._width:
                    self._height, self._width = max(row, self._height), max(column, self._width)
                    CELLS.check(self._height * self._width)
            case "row":
                self._row = _place(attributes["r"])[0] if "r" in attributes else self._row + 1
                self._place = (self._row, 0)

    def _read(self, text: str) -> None:
        if self._is_shared:
            self.shared_bytes += self._text_lengths.get(text.lstrip("0") or "0", 0)


def _place(name: str) -> tuple[int, int]:
    letters = name.rstrip(_DIGITS)
    if not 0 < (row := int(name[len(letters) :])) <= CELLS.most:
        raise CELLS.error()
    return row, _column_number(letters)


@lru_cache(maxsize=1 << 14)
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{0,6}", letters):
        raise ValueError("no column has this name")
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
