"""Finds where in a document the keywords behind a proposal stand."""

import polars as pl

TEXT_FIELDS = ("abstract", "claims", "technical_field", "title")  # the first is preferred, where two do equally well

_USUAL_CHARACTERS = 70
_MOST_CHARACTERS = 200

_passage = pl.col("passage")


def find_passages(texts: pl.DataFrame, keywords: pl.DataFrame) -> pl.DataFrame:
    """(document, rank, passage): the clauses whose keywords contribute most. Document n is the nth row of `texts`."""
    passages = _passages(texts).with_row_index("place")
    # A keyword is in its dictionary form, so 備える has to find 備え, and センサー センサ.
    stem = pl.col("keyword").str.replace(r"([^\p{Hiragana}ー])[\p{Hiragana}ー]+$", "$1").str.to_lowercase()
    keywords = keywords.with_columns(stem=stem)
    folded = passages.select("place", "document", folded=_passage.str.normalize("NFKC").str.to_lowercase())
    found = (
        folded.lazy()
        .join(keywords.lazy().select("document", "stem").unique(), on="document")
        .filter(pl.col("folded").str.contains(pl.col("stem"), literal=True))
        .join(keywords.lazy(), on=["document", "stem"])
        # Whole numbers, so that the order of a parallel sum never decides a tie.
        .group_by("document", "rank", "place")
        .agg(weight=(pl.col("contribution") * 1e4).ceil().cast(pl.Int64).sum())
        .sort("weight", "place", descending=[True, False])
        .unique(["document", "rank"], keep="first")
        .collect(engine="streaming")
    )
    return found.select("document", "rank", passage=passages["passage"].gather(found["place"]))


def _passages(texts: pl.DataFrame) -> pl.DataFrame:
    """Sentences, with the long ones cut at commas."""
    fields = [pl.col(name).list.join("\n") if name == "claims" else pl.col(name) for name in TEXT_FIELDS]
    # A wrapped line goes on, and a heading is no part of a sentence.
    text = pl.concat_str(fields, separator="。", ignore_nulls=True).str.replace_all("【[^】]*】", "。")
    text = text.str.replace_all(r"\.\s+([A-Z])", "。$1").str.replace_all(r"([!-~])\s*\n\s*([!-~])", "$1 $2")  # English
    clauses = (
        texts.select(passage=text.str.replace_all(r"\s*\n\s*", "").str.extract_all("[^。]+"))
        .with_columns(document=pl.int_range(pl.len(), dtype=pl.Int32))
        .explode("passage")
        .with_row_index("sentence")
        .with_columns(_passage.str.extract_all("[^、，,]+[、，,]?"))
        .explode("passage")
        .drop_nulls()
    )
    length = _passage.str.len_chars()
    before = length.cum_sum() - length
    part = (before - pl.when(pl.col("sentence").is_first_distinct()).then(before).forward_fill()) // _USUAL_CHARACTERS
    return (
        clauses.group_by("document", "sentence", part.alias("part"), maintain_order=True)
        .agg(_passage.str.join())
        .select("document", _passage.str.extract_all(f".{{1,{_MOST_CHARACTERS}}}"))
        .explode("passage")
        .with_columns(_passage.str.strip_chars("、，, \u3000"))
    )
