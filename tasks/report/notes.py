"""A result's notes and places, for pages and sheets."""

import re

import polars as pl

from .language import Language, words

_BLANK = re.compile(r"\\\{(\w+)\\\}")  # such as {number}, in an escaped text


def translated_note(language: Language) -> pl.Expr:
    return _translated(pl.col("note"), "notes", language)


def translated_place(language: Language) -> pl.Expr:
    return _translated(pl.col("place"), "places", language)


def _translated(text: pl.Expr, subject: str, language: Language) -> pl.Expr:
    for key, english in words(subject, "en").items():
        pattern = _BLANK.sub(r"(?<\1>.+)", re.escape(english))
        text = text.str.replace(f"^{pattern}$", words(subject, language)[key].replace("{", "${"))
    return text
