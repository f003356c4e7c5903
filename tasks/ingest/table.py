"""Documents in rows, as J-PlatPat exports them."""

from collections.abc import Iterator

from ..console import one_line, say
from ..errors import UnreadableError
from .record import Found, Reject
from .sheets import Aliases, Cells, read_sheets
from .sources import Source
from .spelling import compact

ALIASES: Aliases = {
    # A draft or an unpublished application has no number but its application's.
    "number": ("文献番号", "公開番号", "登録番号", "公告番号", "出願番号"),
    "application": ("出願番号",),
    "first_publication": ("公開番号",),
    "filed": ("出願日",),
    "published": ("公知日", "公開日"),
    "title": ("発明の名称", "考案の名称"),
    "abstract": ("要約",),
    "technical_field": ("技術分野",),
    "claims": ("請求の範囲", "特許請求の範囲"),
    "applicants": ("出願人/権利者",),
    "fi": ("FI",),
    "ipc": ("IPC",),
    "themes": ("テーマコード",),
    "fterms": ("Fターム",),
}
_REST_OF_AN_EXPORT = ("審判番号", "その他", "ステージ", "イベント詳細", "文献URL", "")
_EXPECTED = {compact(name) for names in (*ALIASES.values(), _REST_OF_AN_EXPORT) for name in names}
_TEXT_FIELDS = ("title", "abstract", "claims", "technical_field")


def read_table(source: Source) -> Iterator[Found | Reject] | None:
    sheets = list(read_sheets(source, ALIASES))
    if not sheets:
        return None
    with_text = [sheet for sheet in sheets if sheet.fields.intersection(_TEXT_FIELDS)]
    if not with_text:
        names = ", ".join(ALIASES[field][0] for field in _TEXT_FIELDS)
        raise UnreadableError(f"the table has no text column: it needs one of {names}")
    if unknown := [name for sheet in with_text for name in sheet.headings if compact(name) not in _EXPECTED]:
        say(one_line(f"{source.name}: these columns are not read: {', '.join(dict.fromkeys(unknown))}"[:500]))
    return (row if isinstance(row, Reject) else _document(row) for sheet in with_text for row in sheet.rows)


def _document(row: Cells) -> Found:
    values = dict(row.values)
    claims = [values.pop("claims", "")]
    # A full-width comma is part of a name: ＡＢＣ，Ｉｎｃ．
    applicants = values.pop("applicants", "").split(",")
    return Found(row.place, False, claims=claims, applicants=applicants, **values)
