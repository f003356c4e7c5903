"""Finds where in a document the keywords behind a proposal stand."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import polars as pl

TEXT_FIELDS = ("abstract", "claims", "technical_field", "title")  # the first is preferred, where two do equally well

_HEADING = re.compile("【[^【】]*】")
_ENGLISH_STOP = re.compile(r"\.\s+(?=[A-Z])")
_ENGLISH_WRAP = re.compile(r"\n(?<=[!-~]\n)(?=[!-~])")
# A sentence, or of a long one 50 characters and the rest of their clause.
_PASSAGE = re.compile("[^。、，,\\s][^。]{0,49}[^。、，,]{0,150}")
_OUTSIDE_PLAIN_JAPANESE = re.compile("[^ぁ-ゖァ-ー一-鿿、。]+")
ENDINGS = "".join(map(chr, range(ord("ぁ"), ord("ゟ")))) + "ー"


def find_passages(texts: pl.DataFrame, keywords: pl.DataFrame) -> pl.Series:
    """For each row of `keywords`, the clauses where they contribute most, or null.

    It has lists of `keyword` and `contribution`, and is in order of `document`, which numbers the rows of `texts`.
    """
    fields = [pl.col(name).list.join("\n") if name == "claims" else pl.col(name) for name in TEXT_FIELDS]
    proposals = keywords.select("document", "keyword", "contribution").iter_rows()
    chosen = texts.select(TEXT_FIELDS)[keywords["document"].unique(maintain_order=True)]
    wholes = chosen.select(pl.concat_str(fields, separator="。", ignore_nulls=True)).to_series()

    found: list[str | None] = []
    for text, (_, of_document) in zip(wholes, groupby(proposals, itemgetter(0)), strict=True):
        passages = _Passages(text)
        found += (passages.weightiest(words, contributions) for _, words, contributions in of_document)
    return pl.Series("passage", found, pl.String).str.strip_chars_end("、，, \u3000")


class _Passages:
    def __init__(self, text: str) -> None:
        # A wrapped line goes on, and a heading is no part of a sentence.
        lines = _ENGLISH_STOP.sub("。", _HEADING.sub("。", text)).split("\n")
        text = _ENGLISH_WRAP.sub(" ", "\n".join(filter(None, map(str.strip, lines)))).replace("\n", "")
        self._passages = _PASSAGE.findall(text)
        folded = _OUTSIDE_PLAIN_JAPANESE.sub(lambda run: _folded(run[0]), "。".join(self._passages))
        self._folded = list(enumerate(folded.split("。")))
        self._places: dict[str, list[int]] = {}

    def weightiest(self, keywords: list[str], contributions: list[float]) -> str | None:
        weights = [0.0] * len(self._folded)
        for stem, contribution in zip(map(stem_of, keywords), contributions, strict=True):
            if stem not in self._places:
                self._places[stem] = [place for place, passage in self._folded if stem in passage]
            for place in self._places[stem]:
                weights[place] += contribution
        most = max(weights)
        return self._passages[weights.index(most)] if most else None


@lru_cache(maxsize=1 << 16)
def stem_of(keyword: str) -> str:
    """A keyword is in its dictionary form, so 備える has to find 備え, and センサー センサ."""
    return (keyword.rstrip(ENDINGS) or keyword).lower()


@lru_cache(maxsize=1 << 14)
def _folded(text: str) -> str:
    """As keywords are spelled. No full stop may come of it, since those part the passages."""
    return unicodedata.normalize("NFKC", text).lower().replace("。", ".")
