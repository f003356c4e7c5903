"""The applicants in a table's cell, without the agents and addresses that some files give after them."""

import re
from functools import lru_cache
from itertools import takewhile

from .cells import list_items
from .codes import cut_short
from .prose import tidy

_LEGAL_FORM = r"(?:LTD|LIMITED|INC|INCORPORATED|CORP|CO|LLC|L\.L\.C|LL?P|L\.P|PLC|GMBH|AG|S\.?A|[BN]\.?V|K\.K)\b"
# A full-width comma is part of a name, and so is one before a legal form: ＡＢＣ，Ｉｎｃ．and ABC Co., Ltd.
_SEPARATOR = re.compile(rf",(?! ?{_LEGAL_FORM})|[;；|\n]", re.IGNORECASE)
_FIRM_OF_AGENTS = re.compile("弁理士|弁護士|特許業務法人|(?:特許|法律|知的財産|知財|商標)事務所")
_KANJI = "\u3400-\u9fff\uf900-\ufaff々▲▼ヶケノ"
_PERSON = re.compile(rf"[{_KANJI}]{{1,6}}\s+[{_KANJI}ぁ-ヶー]{{1,6}}|[ァ-ー・]+＝[ァ-ー・]+")
_ORGANISATION = re.compile("会社|法人|公司|大学|研究|機構|組合|協会|財団|センター")
_HOUSE_NUMBER = r"\d(?:番|号|[-－‐]\d)|丁目|番地"
_PLACE = rf"(?![^\s(（]{{0,40}}(?:{_ORGANISATION.pattern}))[^\s(（]{{1,10}}?"
ADDRESS = re.compile(
    rf"(?:^|[\s(（、])(?:〒|住所|{_PLACE}(?:(?:合衆|共和|王)国\W|[都道府県市区郡](?=.{{0,60}}(?:{_HOUSE_NUMBER}))))"
)


@lru_cache(maxsize=1 << 14)
def name_alone(applicant: str) -> str:
    return ADDRESS.split(tidy(applicant), maxsplit=1)[0].strip()


def applicant_names(cell: str) -> tuple[tuple[str, ...], bool]:
    """The names, and whether the list was cut short."""
    items = list_items(cell)
    if items is None:
        return _separated(cell)
    # A list that was copied off a gazette's front page goes on with the agents, and does not say where they begin.
    names = (*items[:1], *takewhile(_is_no_agent, items[1:]))
    return tuple(name for name in names if not _FIRM_OF_AGENTS.search(name)), False


@lru_cache(maxsize=1 << 14)
def _separated(cell: str) -> tuple[tuple[str, ...], bool]:
    shown = cut_short(cell.rstrip())
    names = _SEPARATOR.split(cell if shown is None else shown)
    return tuple(name for name in names if not _FIRM_OF_AGENTS.search(name)), shown is not None


def _is_no_agent(name: str) -> bool:
    is_person = _PERSON.fullmatch(name.strip()) and not _ORGANISATION.search(name)
    return not (is_person or _FIRM_OF_AGENTS.search(name))
