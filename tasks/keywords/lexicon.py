"""The terms in a run of characters: its words, and its compounds taken whole."""

import numpy as np
import polars as pl

from .morphemes import KIND, Morphology, Words
from .stretches import joined, members, starts_of

_LATIN = r"^[\p{Latin}\p{Greek}°0-9]+$"
_SIGN = r"^\d*[\p{Latin}\p{Greek}]?\d*$"  # a, s1, 10b: a variable, or a sign in a drawing
_KATAKANA_WORD = r"^\p{Katakana}[\p{Katakana}ー]+$"

surface, form, kind = pl.col("surface"), pl.col("form"), pl.col("kind")


class Lexicon:
    def __init__(self, morphology: Morphology, stop_words: list[str]) -> None:
        self._morphology = morphology
        # Analysing the stop words too makes センサー stop センサ, and 請求項 stop both of its morphemes.
        words = self._words(pl.Series(stop_words, dtype=pl.String))
        lengths = np.diff(starts_of(words.strings), append=len(words.strings))
        phrases = {text for name in ("surface", "form") for text in joined(words.spelled(name), lengths)}
        self._stop_phrases = list(phrases)
        self._stop_openings = list({phrase[:end] for phrase in phrases for end in range(len(phrase))})
        self._longest_stop_phrase = lengths.max(initial=1)

    def terms(self, runs: pl.Series) -> pl.DataFrame:
        """(index, term, is_compound) for each occurrence of a term, where `index` is the run's position."""
        words = self._words(runs)
        is_kept = ~self._stopped(words)
        singles = np.flatnonzero(is_kept & words.meet(kind.is_in(["noun", "verb"]) & ~surface.str.contains(_SIGN)))
        starts, lengths = _spans(words, is_kept & words.meet(kind.is_in(["noun", "affix"])))
        compounds = joined(words.spelled("form", members(starts, lengths)), lengths)
        return pl.DataFrame(
            {
                "index": words.strings[np.append(singles, starts)],
                "term": words.spelled("form", singles).append(compounds),
                "is_compound": np.repeat([False, True], [len(singles), len(starts)]),
            }
        )

    def _words(self, strings: pl.Series) -> Words:
        """Morphemes, but with letters left whole and as written: Sudachi cuts Li2S in three, and reads "the" as ザ."""
        is_latin = surface.str.contains(_LATIN)
        words = self._morphology.morphemes(strings)
        starts, lengths = _spans(words, words.meet(is_latin))
        wholes = joined(words.spelled("surface", members(starts, lengths)), lengths).to_frame("surface")
        words.entries[starts] = len(words.distinct) + np.arange(len(wholes))
        absorbed = members(starts + 1, lengths - 1)

        # Sudachi respells lone kanji by their readings, and so makes 入り玉 of 入球.
        is_lone_kanji = surface.str.contains(r"^\p{Han}$") & (kind != "verb")
        distinct = pl.concat([words.distinct, wholes], how="diagonal", rechunk=True).with_columns(
            form=pl.when(is_latin | is_lone_kanji).then(surface).otherwise(form),
            kind=pl.when(is_latin | surface.str.contains(_KATAKANA_WORD)).then(pl.lit("noun", KIND)).otherwise(kind),
        )
        return Words(np.delete(words.strings, absorbed), np.delete(words.entries, absorbed), distinct)

    def _stopped(self, words: Words) -> np.ndarray:
        """Whether each word is a stop word, or part of a stop phrase."""
        stopped = words.meet(form.is_in(self._stop_phrases))
        has_next = np.append(words.strings[1:] == words.strings[:-1], False)
        starts = np.flatnonzero(words.meet(form.is_in(self._stop_openings)))
        phrases = words.spelled("form", starts)
        for length in range(2, self._longest_stop_phrase + 1):
            may_grow = has_next[starts + length - 2] & phrases.is_in(self._stop_openings).to_numpy()
            starts = starts[may_grow]
            phrases = phrases.filter(may_grow) + words.spelled("form", starts + length - 1)
            found = starts[phrases.is_in(self._stop_phrases).to_numpy()]
            stopped[np.add.outer(found, np.arange(length))] = True
        return stopped


def _spans(words: Words, joins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and the length of each stretch of two or more words, in one string, for which `joins` holds."""
    is_tied = joins[1:] & joins[:-1] & (words.strings[1:] == words.strings[:-1])
    edges = np.flatnonzero(np.diff(is_tied, prepend=False, append=False))
    starts, lasts = edges[::2], edges[1::2]
    return starts, lasts - starts + 1
