"""The 【】 headings of gazettes and specifications, and what each one opens."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from .applicants import ADDRESS
from .numbers import publication_id
from .prose import CITED_CLAIM, NUMBER_MARK
from .spelling import compact
from .wrapping import rejoined


class Part(Enum):
    """A heading belongs to the first part whose pattern it matches."""

    KIND = "発行国|公報種別"
    NUMBER = "(?:公開|公表|公告|特許|登録|文献|公報|国際公開)番号"
    DATE = "(?:公開|公表|公告|公知|発行)日"
    APPLICATION = "出願番号"
    FILED = "(?:国際)?出願日"
    TITLE = "(?:発明|考案)の名称"
    IPC = "国際特許分類.*|IPC"
    FI = "FI"
    THEMES = "テ[ー-]マコ[ー-]ド.*"
    FTERMS = "Fタ[ー-]ム.*"
    APPLICANT = "(?:特許|実用新案登録)?出願人|(?:特許|実用新案)権者"
    NAME = "氏名又は名称|名称"
    DETAIL = "識別番号|住所又は居所"  # of a party, which may stand before the name
    FORM = "書類名"
    ABSTRACT = "要約書?"
    CLAIMS = "(?:特許|実用新案登録)?請求の範囲"
    CLAIM = r"請求項\d*"
    DESCRIPTION = "(?:発明|考案)の詳細な説明|明細書"
    TECHNICAL_FIELD = "(?:(?:発明|考案)[のが](?:属する)?|産業上の)?(?:技術|利用)?分野"
    AMENDMENT = r"(?:手続補正|誤訳訂正)(?:書|\d+).*"
    UNWANTED = (
        ".*(?:氏名|住所|居所|[者人士官]|担当|連絡先|所属|番号|日|の数|頁数|の説明|文献)\\d*"
        "|.*[者人](?:名|[(・/].*)|.*(?:氏名|住所|部署|内線|メール|電話).*"
        "|(?:選択|代表)図面?|図面|図\\d+|備考|メモ|審査請求|出願形態|国際調査報告"
    )
    SUMMARY = ".*(?:課題|手段|目的).*|構成"
    EXPLANATION = ".*(?:背景|従来|実施|効果|作用|概要|開示|内容|特徴|利用可能性).*"
    UNKNOWN = ".*"


# One of these at the start of a line shows that a text is a patent's.
TELLING = frozenset(Part) - {Part.NAME, Part.DETAIL, Part.UNWANTED, Part.EXPLANATION, Part.UNKNOWN}


class Section(NamedTuple):
    part: Part
    heading: str
    body: str


HEADING = re.compile(rf"【(?!(?:{NUMBER_MARK}|[外式]\d+)】)([^【】\n]{{1,40}})】")
INID = r"(?:[(（]\d\d[)）] ?){1,2}"  # the numbers that a front page gives its items
END_OF_PART = "【図面】"  # any unwanted heading would do

_SDO_HEADINGS = {"ABJ": "【要約】", "CLJ": "【特許請求の範囲】", "DEJ": "【発明の詳細な説明】"}
_SDO = re.compile(r"<(?:SDO +(\w{3})|/SDO) *>")
# The 1993 layout's pages, frames, pictures and subscripts, and annotations such as <tab:1>.
_TAG = re.compile(r"</?(?:(?i:SDO|DP|TXF|EMI|RTI|SB|SP|SU[BP])(?: [^<>\n]{0,200})?|[a-z]{2,10}\d*:\d*)>")
_BUTTON = r"(?:書誌|要約|請求の範囲|詳細な説明|図面)\s{1,4}(?:開く|閉じる)(?!\S)"  # of J-PlatPat's page
# Names and addresses, or the rest of a web page, follow these under no heading of their own.
_END_OF_TEXT = re.compile(
    rf"フロントページの続き|{_BUTTON}|─(?<!──)─{{9,}}+\s*+(?=フロント|\Z)|^[ \t　]*+(?:{INID})?"
    r"(?:(?:発明者|考案者|代理人|弁理士|出願人)(?:氏?名)?[\s:：]|(?:氏名|住所)(?:$|[ 　]?[:：]))",
    re.MULTILINE,
)
# However full the line above, since it must not run on into a name or an address.
_OPENS_A_LINE = re.compile(rf"\s*+(?:{INID})?【|\s*?{ADDRESS.pattern}|{_END_OF_TEXT.pattern}")
_MARKS = re.compile(rf"【(?:{NUMBER_MARK}|[外式]\d+)】|{INID}\Z")
# The last two lines above a heading, of which the first may be a number and the other a title.
_CAPTION = re.compile(r"^[ \t　]*+(\S{7,30}+)(?:\s++([^\n]{1,200}+))?\s*+\Z", re.MULTILINE)
_CAPTION_CHARACTERS = 300


@lru_cache(maxsize=4096)
def part_of(heading: str) -> Part:
    name = compact(heading)
    return next(part for part in Part if re.fullmatch(part.value, name))


def untagged(text: str) -> str:
    """An <SDO> tag does the work of a heading. Line ends are made alike too."""
    text = _SDO.sub(lambda tag: _SDO_HEADINGS.get(tag[1], END_OF_PART), text)
    return _TAG.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def unwrapped(text: str) -> str:
    return rejoined(untagged(text), _OPENS_A_LINE)


def sections(text: str) -> Iterator[Section]:
    for heading, body in _captioned(*HEADING.split(CITED_CLAIM.sub(r"\1", unwrapped(text)))):
        part = part_of(heading)
        # As a form has it, whether typed or saved from a sheet.
        body = body.strip('", \n') if body.startswith((",", '",')) else body.lstrip(":：")
        if part is Part.FORM:  # 【書類名】要約書 is as good as 【要約書】
            name, _, body = body.strip().partition("\n")
            heading = name.strip()[:40]
            part = named if (named := part_of(heading)) in TELLING else part
        yield Section(part, heading, body)


def _captioned(opening: str, *pieces: str) -> Iterator[tuple[str, str]]:
    """Each heading with its body. Of what stands before the first, only a caption counts.

    Where a list of pasted excerpts opens with one, there is one above that same heading each time.
    """
    headings, bodies = pieces[::2], pieces[1::2]
    _, caption = _without_caption(opening)
    yield from caption
    for heading, body, following in zip_longest(headings, bodies, headings[1:]):
        body, next_caption = _without_caption(body) if caption and following == headings[0] else (body, [])
        yield from [(heading, body), *next_caption]


def _without_caption(body: str) -> tuple[str, list[tuple[str, str]]]:
    """A caption is a bare number, and perhaps a title. It is returned under the headings that it lacks."""
    start = max(len(body) - _CAPTION_CHARACTERS, 0)
    while match := _CAPTION.search(body, start):
        if publication_id(match[1]):
            return body[: match.start()], [("文献番号", match[1]), *([("発明の名称", match[2])] if match[2] else [])]
        start = match.end(1)
    return body, []


def lines_of(body: str) -> list[str]:
    """A section's own words, without paragraph numbers and empty lines."""
    words = _MARKS.sub("", _END_OF_TEXT.split(body, maxsplit=1)[0])
    return [stripped for line in words.splitlines() if (stripped := line.strip())]
