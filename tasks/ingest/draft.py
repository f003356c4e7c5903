"""Text that is typed or pasted for `suggest`, with or without a specification's 【】 headings."""

import re
from collections.abc import Iterator

from .record import Found
from .sources import Source

_FIELDS = {
    "title": "(?:発明|考案)の名称",
    "abstract": "要約|課題|目的|解決手段|構成",
    "claims": r"(?:特許|実用新案登録)請求の範囲|請求項\s*\d+",
    "technical_field": "技術分野|産業上の利用分野|(?:発明|考案)の属する技術分野",
}
# Paragraph, formula and table numbers are not headings.
_HEADING = re.compile(r"【(?![化数表]?\d+】)([^【】\n]{1,40})】")


def read_draft(source: Source) -> Iterator[Found] | None:
    if source.is_workbook or source.data.startswith(b"%PDF") or not source.text.strip():
        return None
    return iter([draft(source.name, source.text)])


def draft(place: str, text: str) -> Found:
    """Text with none of the headings is taken as an abstract."""
    sections: dict[str, list[str]] = {field: [] for field in _FIELDS}
    _, *parts = _HEADING.split(text)
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        for field, pattern in _FIELDS.items():
            if re.fullmatch(pattern, heading):
                sections[field].append(f"【{heading}】{body}" if field == "abstract" else body)
    if not any(sections.values()):
        return Found(place, abstract=text)
    title, abstract, technical_field = ("".join(sections[name]) for name in ("title", "abstract", "technical_field"))
    return Found(place, title=title, abstract=abstract, technical_field=technical_field, claims=sections["claims"])
