"""A document's text, without what the gazette's layout or the export added to it."""

import re
import unicodedata

NUMBER_MARK = r"[化数表]?\d+"  # in 【】, a paragraph's, formula's or table's number, and not a heading
CITED_CLAIM = re.compile(r"【(請求項\d+)】(?=に記載|記載の|のいずれ|又は|または|乃至|ないし|[～〜])")

# What programs write for a value that they do not have.
_BLANKS = {
    "",
    "null",
    "none",
    "nan",
    "nat",
    "<na>",
    "n/a",
    "#n/a",
    "-",
    "－",
    "抽出不可",
    "取得不可",
    "抽出失敗",
    "取得失敗",
}
_LINE_BREAK_TAG = re.compile("<[Bb][Rr] ?/?>")
_ORDINARY = "\xa1-\ufefe\uff00-\U0010ffff -~\n"
_CONTROL = re.compile(f"[^{_ORDINARY}]")
_WITHOUT_CONTROLS = re.compile(f"[{_ORDINARY}]*+")  # quicker to match than the other is to search for
# Each alternative starts with a fixed character, which lets the search skip ahead.
_NOTE = "(?:57|５７|修正有)[)）]"
_FOLDED = r"請求の範囲\s開く(?:\s+\S{2,9}\s開く)*"  # the rest of J-PlatPat's page, where an abstract was copied off it
_ABSTRACT_FURNITURE = re.compile(rf"\({_NOTE}|（{_NOTE}|{_FOLDED}|【要約】|【(?:選択|代表)図(?:面)?】[^【\n]*")
_TITLE_HEADING = re.compile(r"^(?:[(（](?:54|５４)[)）] ?)?【(?:発明|考案)の名称】\s*")
_CLAIM_HEADING = re.compile(r"【(?:請求項[\d\s]+|(?:特許|実用新案登録)?請求の範囲)】")
_CLAIMS_NUMBER = re.compile("[(（](?:57|５７)[)）]")  # on the front page


def tidy(text: str) -> str:
    if not text:
        return text
    # J-PlatPat's <BR> falls in the middle of words, so nothing takes its place.
    text = _LINE_BREAK_TAG.sub("", text)
    if not _WITHOUT_CONTROLS.fullmatch(text):
        text = _CONTROL.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    # The two generations of gazettes spell the dash differently, and NFKC does not unify them.
    text = text.replace("\u2212", "\uff0d").strip()
    # A Mac may store ガ as カ and a mark, which would cut the word in two.
    return "" if is_blank(text) else unicodedata.normalize("NFC", text)


def is_blank(cell: str) -> bool:
    return len(cell) <= 4 and cell.lower() in _BLANKS


def tidy_title(text: str) -> str:
    return _TITLE_HEADING.sub("", tidy(text))


def tidy_abstract(text: str) -> str:
    return _ABSTRACT_FURNITURE.sub("", tidy(text)).strip()


def split_claims(text: str) -> list[str]:
    """Text with no 【請求項n】 headings is one claim."""
    parts = map(str.strip, _CLAIM_HEADING.split(CITED_CLAIM.sub(r"\1", tidy(text))))
    return [claim for claim in parts if claim and not _CLAIMS_NUMBER.fullmatch(claim)]
