"""The terms in a run of characters: its words, and its compounds taken whole."""

import polars as pl

from .morphemes import KIND, Morphology

_LATIN = r"^[\p{Latin}\p{Greek}°0-9]+$"
_SIGN = r"^\d*[\p{Latin}\p{Greek}]?\d*$"  # a, s1, 10b: a variable, or a sign in a drawing
_KATAKANA_WORD = r"^\p{Katakana}[\p{Katakana}ー]+$"

index, surface, form, kind = pl.col("index"), pl.col("surface"), pl.col("form"), pl.col("kind")


class Lexicon:
    def __init__(self, morphology: Morphology, stop_words: list[str]) -> None:
        self._morphology = morphology
        # Analysing the stop words too makes センサー stop センサ, and 請求項 stop both of its morphemes.
        analysed = self._words(pl.Series(stop_words, dtype=pl.String))
        phrases = analysed.group_by("index").agg(surface.str.join(), form.str.join(), length=pl.len())
        self._stop_phrases = pl.concat([phrases["surface"], phrases["form"]]).unique().to_list()
        self._longest_stop_phrase = max(phrases["length"], default=1)

    def terms(self, runs: pl.Series) -> pl.DataFrame:
        """(index, term, is_compound) for each occurrence of a term, where `index` is the run's position."""
        words = self._words(runs)
        words = words.with_columns(kind=pl.when(self._stopped(words)).then(pl.lit("other", KIND)).otherwise(kind))
        single = words.filter(kind.is_in(["noun", "verb"]), ~surface.str.contains(_SIGN))
        compounds = (
            _spans(words, kind.is_in(["noun", "affix"]))
            .filter(pl.col("joins"))
            .group_by("span")
            .agg(index.first(), form.str.join(), length=pl.len())
            .filter(pl.col("length") > 1)
        )
        return pl.concat(
            found.select("index", term=form, is_compound=pl.lit(is_compound))
            for found, is_compound in ((single, False), (compounds, True))
        )

    def _words(self, strings: pl.Series) -> pl.DataFrame:
        """Morphemes, but with letters left whole and as written: Sudachi cuts Li2S in three, and reads "the" as ザ."""
        is_latin = surface.str.contains(_LATIN)
        morphemes = _spans(self._morphology.morphemes(strings), is_latin)
        latin = morphemes.filter("joins").group_by("span").agg(whole=surface.str.join())
        is_noun = pl.col("joins") | surface.str.contains(_KATAKANA_WORD)
        # Sudachi respells lone kanji by their readings, and so makes 入り玉 of 入球.
        is_lone_kanji = surface.str.contains(r"^\p{Han}$") & (kind != "verb")
        return (
            morphemes.filter(pl.col("span").is_first_distinct())
            .join(latin, on="span", how="left", maintain_order="left")
            .select(
                "index",
                surface=pl.coalesce("whole", surface),
                form=pl.coalesce("whole", pl.when(is_lone_kanji).then(surface), form),
                kind=pl.when(is_noun).then(pl.lit("noun", KIND)).otherwise(kind),
            )
        )

    def _stopped(self, words: pl.DataFrame) -> pl.Series:
        """Whether each word is a stop word, or part of a stop phrase."""
        stopped = pl.repeat(False, len(words), eager=True)
        for length in range(1, self._longest_stop_phrase + 1):
            phrase = pl.concat_str(form.shift(-offset) for offset in range(length))
            is_start = phrase.is_in(self._stop_phrases) & (index == index.shift(1 - length))
            starts = words.select(is_start.fill_null(False)).to_series()
            for offset in range(length):
                stopped |= starts.shift(offset, fill_value=False)
        return stopped


def _spans(words: pl.DataFrame, joins: pl.Expr) -> pl.DataFrame:
    """Gives neighbours in one string the same `span` where both meet `joins`."""
    continues = pl.col("joins") & pl.col("joins").shift() & (index == index.shift())
    return words.with_columns(joins=joins).with_columns(span=(~continues.fill_null(False)).cum_sum())
