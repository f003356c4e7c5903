"""Finds the runs of characters that can hold a term. Patents repeat them, so few are distinct."""

import polars as pl

_KANJI = r"[\p{Han}〆ヶ]"
_KATAKANA = r"[\p{Katakana}ーｰﾞﾟ]"
# A digit counts only after a letter (Li2S, H2O). Elsewhere it is a quantity, or a sign in a drawing.
_LETTERS = r"[\p{Latin}\p{Greek}µ℃°][\p{Latin}\p{Greek}0-9０-９]*"
_STEM = rf"(?:{_KANJI}|{_KATAKANA}|{_LETTERS})"
_KANA = r"\p{Hiragana}"

# The kana inside a compound such as 切り替え装置 or 読み出し回路.
_LINK = "[いきぎしちびみりえけげせてねべめれ]"
# After a whole noun, these start a particle or a form of する. Any other kana may be a verb's or a noun's ending.
_PARTICLE = "のをにはがでともへやかすしさなだ"
# Kana that stand for a rare kanji at the start of a word: ろ過, せん断, はく離.
_KANA_PREFIX = "(?:ろ|しきい|せん|はく|すき|かく|けい|ほう|ふっ|りん|たん|ぜい|じん|ねじ|ばね|めっき|はんだ)"

_ENDING = rf"[{_KANA}--[{_PARTICLE}]]{_KANA}{{0,2}}"
_RUN = "|".join(
    (
        "前記|上記|当該",  # taken alone, or every noun would come twice
        rf"{_STEM}+(?:{_LINK}{_STEM}+)+(?:{_KANA}{{1,4}}、?)?",
        rf"{_STEM}{{2,}}(?:{_ENDING})?",
        rf"{_KANJI}{_KANA}{{1,4}}、?",  # most verbs: 備える, 設けられた. The comma tells 備え、 from the noun.
        _STEM,
        rf"{_KANA}*{_KANA_PREFIX}{_STEM}+",
        rf"{_KANA}{{2,}}",
    )
)
# These begin with a kanji, which would otherwise join the noun before them.
_CONJUNCTIONS = ["及び", "並びに", "又は", "若しくは", "或いは", "且つ", "乃至"]
# These follow a verb, and cut in two would read as nouns: よ|うに.
_FORMAL_NOUNS = ["よう", "こと", "ため", "もの"]


def find_runs(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_CONJUNCTIONS + _FORMAL_NOUNS, ["、"]).str.extract_all(_RUN)
