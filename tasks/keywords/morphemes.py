"""Sudachi, applied to many short strings at a time."""

import json
from collections import defaultdict
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from sudachipy import Dictionary, Morpheme
from sudachipy.errors import SudachiError

from ..errors import BunruiError
from .stretches import joined, starts_of

# Sudachi refuses more than 49,149 bytes at once, and is fastest on far less. A call holds a batch and one piece more.
_BATCH_BYTES = 1_500
_PIECE_CHARACTERS = 4_000

KIND = pl.Enum(["noun", "verb", "affix", "other"])
_DETAILS = (Morpheme.raw_surface, Morpheme.normalized_form, Morpheme.part_of_speech_id)
_MORPHEME = pl.Schema({"surface": pl.String, "form": pl.String, "tag": pl.UInt32})


class Words(NamedTuple):
    """The words of some strings, in order. Far fewer are distinct, so text is kept and examined only for those."""

    strings: np.ndarray  # for each word, the position of its string
    entries: np.ndarray  # for each word, its row in `distinct`
    distinct: pl.DataFrame  # (surface, form, kind)

    def meet(self, condition: pl.Expr) -> np.ndarray:
        return self.distinct.select(condition).to_series().to_numpy().take(self.entries)

    def spelled(self, column: str, positions: np.ndarray | slice = slice(None)) -> pl.Series:
        return self.distinct[column].gather(self.entries[positions])


class Morphology:
    def __init__(self, user_dictionary: Path | None) -> None:
        # Polars normalises the text beforehand, so the input plugins would only take time.
        settings = {"inputTextPlugin": [], "user": [str(user_dictionary)] if user_dictionary else []}
        try:
            self._dictionary = Dictionary(json.dumps(settings))
        except SudachiError as error:
            raise BunruiError(
                f"{user_dictionary} is not a Sudachi user dictionary for this system dictionary. "
                f"Build it with `sudachipy ubuild`. Sudachi says: {error}"
            ) from error
        tags = takewhile(bool, map(self._dictionary.pos_of, count()))
        self._kinds = pl.Series([_kind(tag) for tag in tags if tag], dtype=KIND)

    def morphemes(self, strings: pl.Series) -> Words:
        """No string has a newline."""
        whole = pl.col("whole")
        pieces = (
            strings.str.normalize("NFKC")
            .str.to_lowercase()
            .to_frame("whole")
            .with_row_index()
            .with_columns(start=pl.int_ranges(0, whole.str.len_chars(), _PIECE_CHARACTERS))
            .explode("start", empty_as_null=False, keep_nulls=False)
            .select("index", piece=whole.str.slice(pl.col("start"), _PIECE_CHARACTERS))
        )
        batch = (pieces["piece"].str.len_bytes().to_numpy() + 1).cumsum() // _BATCH_BYTES
        batches = joined(pieces["piece"], np.diff(starts_of(batch), append=len(batch)), "\n")

        # One tokenizer a call, because threads cannot share one.
        tokenizer = self._dictionary.tokenizer("B", fields={"pos", "normalized_form"})
        reused = tokenizer.tokenize("")
        numbering: dict[tuple[str, str, int], int] = defaultdict(count().__next__)
        numbers: list[int] = []
        for text in batches:
            # With a newline on both sides of every piece, its analysis does not depend on its neighbours.
            *found, _ = tokenizer.tokenize(f"\n{text}\n", out=reused)
            numbers += map(numbering.__getitem__, zip(*(map(detail, found) for detail in _DETAILS), strict=True))

        distinct = pl.DataFrame(list(numbering), _MORPHEME, orient="row")
        distinct = distinct.select("surface", "form", kind=self._kinds.gather(distinct["tag"]))
        entries = np.fromiter(numbers, np.intp, len(numbers))
        newlines = distinct["surface"].str.count_matches("\n", literal=True).to_numpy().take(entries)
        kept = np.flatnonzero(newlines == 0)
        return Words(pieces["index"].to_numpy()[newlines.cumsum()[kept] - 1], entries[kept], distinct)


def _kind(tag: tuple[str, ...]) -> str:
    match tag[:2]:
        case ("名詞" | "形状詞", "助動詞語幹"):
            return "other"
        case ("名詞", "数詞"):  # part of 二次電池 and 四輪駆動, but nothing alone
            return "affix"
        case ("名詞" | "形状詞", _):  # 形状詞 are the nouns that take な: 透明, 柔軟
            return "noun"
        case ("動詞", _):
            return "verb"
        case ("接頭辞", _) | ("接尾辞", "名詞的" | "形状詞的"):
            return "affix"
        case _:
            return "other"
