"""A result's notes, for pages and sheets."""

import re

import polars as pl

from .language import Language, words


def translated_note(language: Language) -> pl.Expr:
    note = pl.col("note")
    for key, english in words("notes", "en").items():
        pattern = re.escape(english).replace(re.escape("{number}"), "(.+)")
        note = note.str.replace(f"^{pattern}$", words("notes", language)[key].format(number="${1}"))
    return note
