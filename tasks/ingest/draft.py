"""Text that is typed or pasted for `suggest`, with or without a specification's 【】 headings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .prose import NUMBER_MARK
from .record import Found
from .sources import Source

_FIELDS = {
    "title": "(?:発明|考案)の名称",
    "abstract": "要約|(?:(?:発明|考案)が解決しようとする)?課題|目的|解決手段|課題を解決するための手段|構成",
    "claims": r"(?:特許|実用新案登録)請求の範囲|請求項\s*\d+",
    "technical_field": "技術分野|産業上の利用分野|(?:発明|考案)の属する技術分野",
}
_HEADING = re.compile(rf"【(?!{NUMBER_MARK}】)([^【】\n]{{1,40}})】")


def read_draft(source: Source) -> Iterator[Found] | None:
    if source.is_workbook or source.head.startswith(b"%PDF") or not (text := source.text()).strip():
        return None
    return iter([draft(source.name, text)])


def draft(place: str, text: str) -> Found:
    """Where there are neither claims nor an abstract, whatever is under no known heading stands for the abstract."""
    sections: dict[str | None, list[str]] = defaultdict(list)
    lead, *parts = _HEADING.split(text)
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        field = next((field for field, pattern in _FIELDS.items() if re.fullmatch(pattern, heading)), None)
        sections[field].append(f"【{heading}】{body}" if field == "abstract" else body)
    if not sections["claims"] and not sections["abstract"]:
        sections["abstract"] = [lead, *sections[None]]
    title, abstract, technical_field = ("".join(sections[name]) for name in ("title", "abstract", "technical_field"))
    return Found(place, title=title, abstract=abstract, technical_field=technical_field, claims=sections["claims"])
