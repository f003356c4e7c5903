"""Finds the runs of characters that can hold a term. Patents repeat them, so few are distinct."""

import polars as pl

_KANJI = r"[\p{Han}〆ヶ]"
_KATAKANA = r"[\p{Katakana}ーｰﾞﾟ]"
_KANA = r"\p{Hiragana}"
# A digit counts only after a letter (Li2S, H2O). Elsewhere it is a quantity, or a sign in a drawing.
_LETTER = r"[\p{Latin}\p{Greek}µ℃°][0-9０-９]*"
_GENERATION = "[2-6２-６][DGＤＧ]"  # except in 3Dプリンタ and 5G基地局
# Technical words that are spelled with kana, because their kanji are rare.
_KANA_WORD = (
    "(?:ろ[過材液布紙]|せん断|はく離|しきい値|すき間|かく拌|けい[素酸]|ほう[素酸]|ふっ[素化酸]|りん酸|たん白|たんぱく"
    "|ぜい性|じん性|ねじ|ばね|めっき|はんだ)"
)
# Each script is named only once. With more, the automaton outgrows its cache and runs at half the speed.
_STEM = rf"(?:(?:{_GENERATION})?[{_KANJI}{_KATAKANA}]|{_LETTER}|{_KANA_WORD})"

# The kana inside a compound such as 切り替え装置 or 読み出し回路.
_LINK = "[いきぎしちびみりえけげせてねべめれ]"
# After a whole noun, these start a particle or a form of する. Any other kana may be a verb's or a noun's ending.
_PARTICLE = "のをにはがでともへやかすしさなだ"

_ENDING = rf"[{_KANA}--[{_PARTICLE}]]{_KANA}{{0,2}}"
_RUN = "|".join(
    (
        "前記|上記|当該",  # taken alone, or every noun would come twice
        rf"{_STEM}+(?:{_LINK}{_STEM}+)+(?:{_KANA}{{1,4}}、?)?",
        rf"{_STEM}{{2,}}(?:{_ENDING})?",
        rf"{_KANJI}{_KANA}{{1,4}}、?",  # most verbs: 備える, 設けられた. The comma tells 備え、 from the noun.
        _STEM,
        rf"{_KANA}+?{_KANA_WORD}{_STEM}*",
        rf"{_KANA}{{2,}}",
    )
)

_BREAKS = [
    # These begin with a kanji, which would otherwise join the noun beside them.
    *("及び", "並びに", "又は", "若しくは", "或いは", "且つ", "乃至"),
    *(f"第{numeral}" for numeral in "一二三四五六七八九十"),
    # These follow a verb, and cut in two would read as nouns: よ|うに.
    *("よう", "こと", "もの", "ために", "ための", "ため、"),
]
# 2次電池 is 二次電池.
_NUMERALS = {f"{digit}次": f"{numeral}次" for digit, numeral in zip("123１２３", "一二三" * 2, strict=True)}


def find_runs(text: pl.Series) -> pl.Series:
    return text.str.replace_many(dict.fromkeys(_BREAKS, "、") | _NUMERALS).str.extract_all(_RUN)
