"""Sudachi, applied to many short strings at a time."""

import json
from itertools import count, takewhile
from pathlib import Path

import polars as pl
from sudachipy import Dictionary, Morpheme
from sudachipy.errors import SudachiError

from ..errors import BunruiError

# Sudachi refuses more than 49,149 bytes at once, and is fastest on far less. A call holds a batch and one piece more.
_BATCH_BYTES = 1_500
_PIECE_CHARACTERS = 4_000

KIND = pl.Enum(["noun", "verb", "affix", "other"])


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

    def morphemes(self, strings: pl.Series) -> pl.DataFrame:
        """(index, surface, form, kind), in order, where `index` is the string's position. No string has a newline."""
        pieces = (
            strings.str.normalize("NFKC")
            .str.to_lowercase()
            .str.extract_all(f".{{1,{_PIECE_CHARACTERS}}}")
            .to_frame("piece")
            .with_row_index()
            .explode("piece")
            .drop_nulls()
        )
        batch = (pl.col("piece").str.len_bytes().cast(pl.Int64) + 1).cum_sum() // _BATCH_BYTES
        batches = pieces.group_by(batch.alias("batch"), maintain_order=True).agg(pl.col("piece").str.join("\n"))

        # One tokenizer a call, because threads cannot share one.
        tokenizer = self._dictionary.tokenizer("B", fields={"pos", "normalized_form"})
        surfaces: list[str] = []
        forms: list[str] = []
        tags: list[int] = []
        for text in batches["piece"]:
            # With a newline on both sides of every piece, its analysis does not depend on its neighbours.
            *found, _ = tokenizer.tokenize(f"\n{text}\n")
            surfaces += map(Morpheme.surface, found)
            forms += map(Morpheme.normalized_form, found)
            tags += map(Morpheme.part_of_speech_id, found)

        words = pl.DataFrame({"surface": surfaces, "form": forms}, {"surface": pl.String, "form": pl.String})
        newlines = words["surface"].str.count_matches("\n", literal=True)
        kinds = self._kinds.gather(pl.Series(tags, dtype=pl.UInt32))
        return words.with_columns(index=pieces["index"].gather(newlines.cum_sum() - 1), kind=kinds).filter(
            newlines == 0
        )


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
