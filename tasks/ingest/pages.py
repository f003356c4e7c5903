"""Printed pages as running text, without headers, page numbers, line numbers or the breaks of full lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from .front_page import CONTINUATION, headed_front_page
from .headings import END_OF_PART
from .record import Found, Reject
from .specification import documents_in
from .wrapping import FULL_LINE, SHORTEST_FULL_LINE, width_of

_PAGE = r"(?:\( *(\d{1,5}) *\))?"
_RUNNING_HEADER = re.compile(
    rf"^[ \t\f]*+{_PAGE}[ \t]*+JP +((?:WO)?[\d/-]{{5,12}}) +([ABUY]\d?) +(\d{{4}}\.\d\d?\.\d\d?) *+{_PAGE}\s*?$",
    re.MULTILINE,
)
_LINE_NUMBER = re.compile(r"(?:^ *+|(?<! ) {3,}+)[1-5]0[ \r]*+$", re.MULTILINE)
_PAGE_NUMBER = re.compile(r"(?i:page|p\.)?[-－‐–—(（\s]*+\d{1,4}(?: */ *(?:\d{1,4}|E))?[-－‐–—)）\s]*+(?:頁|ページ)?")
_BODY = re.compile(r"(?:\(57\) ?)?【(?:要約|(?:特許|実用新案登録)請求の範囲)】")
_TOP_OF_FRONT_PAGE = re.compile(r"\s*+(?:\Z|\(19\) ?日本国特許庁)")
_FOOT_OF_FRONT_PAGE = re.compile(r"^[^【\n\f]{0,60}[(（]全 *\d+ *頁[)）]|最終頁に続く", re.MULTILINE)
# A subscript or an underline is a run of its own, and comes with spaces around it.
_GAP = re.compile(r"(?<=[^\x00-\x7f]) +|(?<! ) ++(?=[^\x00-\x7f])")
_AMENDMENT_NOTICE = "5"  # as in A5


class Header(NamedTuple):
    number: str
    kind: str
    date: str


def header_of(page: str) -> Header | None:
    """`JP 2013-31232 A 2013.2.7`, which stands on every page of a gazette."""
    match = _RUNNING_HEADER.search(page)
    return Header(match[2], match[3], match[4]) if match else None


def page_number(page: str) -> int:
    match = _RUNNING_HEADER.search(page)
    return int(match[1] or match[5] or 1) if match else 0


def copied_pages(text: str) -> list[str]:
    """The pages of a gazette whose text was copied out of its PDF. Empty for any other text."""
    starts = [header.start() for header in _RUNNING_HEADER.finditer(text)]
    # A draft may cite a gazette in the header's words. Only the front page's box stands above a real one.
    if not starts or not _TOP_OF_FRONT_PAGE.match(_LINE_NUMBER.sub("", text[: starts[0]])):
        return []
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])]


def documents_on(place: str, pages: Sequence[str]) -> Iterator[Found | Reject]:
    """Several gazettes may have been bound into one file."""
    for header, bound in groupby(filter(str.strip, pages), header_of):
        if header is None:
            documents = documents_in(place, running_text(list(bound)))
        elif header.kind.endswith(_AMENDMENT_NOTICE):
            continue
        else:
            documents = documents_in(place, _gazette_text(header, list(bound)))
        yield from (found if isinstance(found, Reject) else replace(found, is_lesser_copy=True) for found in documents)


def running_text(pages: Sequence[str]) -> str:
    """Of a draft, whose header and footer are whatever its author chose."""
    lines = [[line for line in page.splitlines() if line.strip()] for page in pages]
    at_edges = Counter(shape for page in lines for shape in set(map(_shape, [*page[:2], *page[-2:]])))

    def is_furniture(line: str) -> bool:
        repeats = not re.search("[【。、]", line) and at_edges[_shape(line)] >= max(2, len(pages) - 1)
        return repeats or bool(_PAGE_NUMBER.fullmatch(line.strip()))

    return _unwrapped(
        [[line for at, line in enumerate(page) if 2 <= at < len(page) - 2 or not is_furniture(line)] for page in lines]
    )


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _gazette_text(header: Header, pages: list[str]) -> str:
    bare = (_LINE_NUMBER.sub("", _RUNNING_HEADER.sub("", page)) for page in pages)
    text, _, continuation = "\f".join(bare).partition(CONTINUATION)
    box = ""
    text = _FOOT_OF_FRONT_PAGE.sub("", text)
    if page_number(pages[0]) == 1 and (body := _BODY.search(text)):
        box, text = text[: body.start()], text[body.start() :]
    lines = [[line for line in page.splitlines() if line.strip()] for page in text.split("\f")]
    # Where the box is an image, what continues it is only the tail of each list.
    front = headed_front_page(f"{box}\n{continuation}") if box.strip() else ""
    # A 再表's header has the date of the WO publication, and a later grant's its day of registration.
    date = "" if header.number.startswith("WO") else f"【公知日】{header.date}"
    return f"【文献番号】JP {header.number} {header.kind}\n{date}\n{front}\n{END_OF_PART}\n{_unwrapped(lines)}"


def _unwrapped(pages: Sequence[Sequence[str]]) -> str:
    """A line that fills the page's width runs on, unless the next is indented or has a heading."""
    pieces = []
    runs_on = False
    for lines in pages:
        widths = list(map(width_of, lines))
        full = max(SHORTEST_FULL_LINE, FULL_LINE * max(widths, default=0))
        for line, width in zip(lines, widths, strict=True):
            pieces.append(line if runs_on and not line.startswith(("　", "  ", "【")) else f"\n{line}")
            runs_on = width >= full
    return _GAP.sub("", "".join(pieces))
