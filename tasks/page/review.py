"""The review page, on which a person decides about a classification or a filter's list."""

import json
from pathlib import Path
from typing import get_args

import polars as pl

from ..ingest.labels import NAME_IN_A_CELL
from ..knowledge.versions import Version
from ..methods import METHODS
from ..report.formulas import FORMULA_START
from ..report.language import Language, words
from ..report.notes import translated_note, translated_place
from ..report.result import Result
from ..review.columns import SEPARATOR
from ..schemes import NONE_OF_THESE, SCHEMES
from ..scoring.passages import ENDINGS
from .contents import categories_of, classified_documents, listed_documents, similar_documents, with_earlier_decisions
from .modules import joined_modules
from .shell import FOLDER, render_page


def write_page(result: Result, path: Path) -> None:
    rows, subject, db = result.rows.with_columns(translated_place(result.language)), result.subject, result.db
    if isinstance(subject, Version):
        about = _about_scheme(subject)
        tables = {
            "documents": with_earlier_decisions(classified_documents(rows, db), subject, db),
            "categories": categories_of(subject, db),
            "examples": similar_documents(rows, subject, db),
        }
    else:
        about = {"kind": "filter", "subject": subject.name}
        tables = {"documents": listed_documents(rows, db)}
    about |= {"run": result.run.id, "language": result.language, **_conventions(rows)}
    data = {"about": json.dumps(about, ensure_ascii=False)} | {
        name: table.write_json() for name, table in tables.items()
    }

    page = render_page(
        FOLDER / "templates" / "review.html",
        result.language,
        styles=[FOLDER / "styles" / f"{name}.css" for name in ("review", "decision")],
        scripts=[joined_modules(str(about["kind"]))],
        about=about,
        # Without a <, no text can end the element that holds it.
        data={name: text.replace("<", r"\u003c") for name, text in data.items()},
    )
    path.write_bytes(page.encode())


def _about_scheme(version: Version) -> dict[str, object]:
    office = SCHEMES.get(version.scheme)
    return {
        "kind": "scheme",
        "subject": version.scheme,
        "gives_probabilities": METHODS[version.method].gives_probabilities,
        "is_own": not office,
        "category_pattern": office.category_pattern if office else NAME_IN_A_CELL.pattern,
    }


def _conventions(rows: pl.DataFrame) -> dict[str, object]:
    """The words and the rules that the script shares with the rest of bunrui."""
    languages, notes = get_args(Language), rows.select("note").drop_nulls().unique()
    return {
        "words": {language: words("page", language) for language in languages},
        "table_words": {language: words("decisions", language) for language in languages},
        "notes": {
            language: dict(notes.select(translated_note(language), key="note").select("key", "note").rows())
            for language in languages
        },
        "none_of_these": NONE_OF_THESE,
        "separator": SEPARATOR,
        "formula_start": FORMULA_START,
        "endings": ENDINGS,
    }
