"""Drafts and gazettes in Word's .docx, as they read with every tracked change accepted."""

import io
import re
import zipfile
from collections.abc import Iterator

from ..errors import UnreadableError
from . import limits
from .gazette_xml import Element, parse_xml
from .headed_text import numbered
from .headings import TELLING, part_of
from .record import Found, Reject
from .sources import Source
from .specification import documents_in

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_OLD_MAIN_PART = "WordDocument".encode("utf-16-le")  # a .doc has the same container as an .xls
# Deleted and moved-away text, a word's reading, and the labels in a drawing.
_UNSEEN = {"del", "moveFrom", "rt", "drawing", "pict", "pPr"}
_WRAPPERS = ("{*}sdt", "{*}sdtContent", "{*}customXml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(source: Source) -> Iterator[Found | Reject] | None:
    if source.is_workbook and _OLD_MAIN_PART in source.head:
        raise UnreadableError("it is in Word's old format: save it as .docx")
    main = next((member.filename for member in source.members if _MAIN_PART.fullmatch(member.filename)), None)
    if not main:
        return None
    with zipfile.ZipFile(io.BytesIO(source.data())) as package:
        document, numbering, styles = (_part(package, name) for name in (main, "word/numbering.xml", "word/styles.xml"))
    text = _Text(numbering, styles).of(document)
    return numbered(documents_in(source.name, text), lambda: text)


def _part(package: zipfile.ZipFile, name: str) -> Element:
    if name not in package.namelist():
        return parse_xml(b"<absent/>")
    limits.DOCUMENT.check(package.getinfo(name).file_size)
    return parse_xml(package.read(name))


class _Text:
    def __init__(self, numbering: Element, styles: Element) -> None:
        lists = {_attribute(abstract, "abstractNumId"): abstract for abstract in numbering.iterfind("{*}abstractNum")}
        self._labels: dict[tuple[str, str], str] = {}  # by list and level
        for instance in numbering.iterfind("{*}num"):
            shared = lists.get(_value(instance, "{*}abstractNumId"), instance)
            for level in (*shared.iter("{*}lvl"), *instance.iter("{*}lvl")):
                self._labels[_attribute(instance, "numId"), _attribute(level, "ilvl")] = _value(level, "{*}lvlText")
        self._styles = {_attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}

    def of(self, element: Element) -> str:
        name = str(element.tag).rpartition("}")[2]
        if name == "t":
            return element.text or ""
        if name in _UNSEEN or (name == "r" and _is_hidden(element)):
            return ""
        if name == "tbl":
            return self._table(element)
        text = _CHARACTERS.get(name, "") + "".join(map(self.of, element))
        if name != "p":
            return text
        if element.find("{*}pPr/{*}rPr/{*}del") is not None:  # it has been joined to the next
            return text and self._label(element) + text
        return f"{self._label(element)}{text}\n"

    def _label(self, paragraph: Element) -> str:
        """What automatic numbering puts before it, if that is a heading. Which number a claim has does not matter."""
        holder: Element | None = paragraph
        style = _value(paragraph, "{*}pPr/{*}pStyle")
        seen = set()
        while holder is not None and holder not in seen and not _value(holder, "{*}pPr/{*}numPr/{*}numId"):
            seen.add(holder)
            holder = self._styles.get(style)
            style = "" if holder is None else _value(holder, "{*}basedOn")
        if holder is None:
            return ""
        key = _value(holder, "{*}pPr/{*}numPr/{*}numId"), _value(holder, "{*}pPr/{*}numPr/{*}ilvl") or "0"
        label = self._labels.get(key, "")
        return re.sub(r"%\d", "1", label) if "【" in label else ""

    def _table(self, table: Element) -> str:
        """A form has its headings in the first column or the first row, with or without 【】."""
        kept = (row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None)
        rows = [[self.of(cell) for cell in _children(row, "tc")] for row in kept]
        if len(rows) > 1 and sum(map(_is_label, rows[0])) > 1 and not _is_label("".join(rows[1][:1])):
            rows = [[label, cell] for row in rows[1:] for label, cell in zip(rows[0], row, strict=False)]
        elif not any(_is_label(row[0]) for row in rows if row):
            return "".join(cell for row in rows for cell in row)
        return "".join(_as_heading(row[0]) + "".join(row[1:]) if len(row) > 1 else "".join(row) for row in rows)


def _children(parent: Element, name: str) -> Iterator[Element]:
    """A template may wrap a row or a cell in a content control."""
    for child in parent.iterchildren(f"{{*}}{name}", *_WRAPPERS):
        yield from [child] if str(child.tag).endswith(f"}}{name}") else _children(child, name)


def _is_label(cell: str) -> bool:
    return len(cell) < 40 and part_of(cell.strip("【】\n 　")) in TELLING


def _as_heading(cell: str) -> str:
    return cell if "【" in cell or not cell.strip() else f"【{''.join(cell.split())}】"


def _is_hidden(run: Element) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and _attribute(mark, "val") not in ("0", "false", "off")


def _value(parent: Element, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else _attribute(element, "val")


def _attribute(element: Element, name: str) -> str:
    """Word's two dialects have different namespaces."""
    return next((str(value) for key, value in element.items() if str(key).endswith(f"}}{name}")), "")
