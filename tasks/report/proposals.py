"""Proposals, for the terminal."""

import polars as pl

from ..scoring.suggestion import Suggestion
from .layout import Report, Table, shortened

KEYWORDS_SHOWN = 12
_NAME_CHARACTERS = 24


def suggestion_report(suggestion: Suggestion) -> Report:
    version = suggestion.version
    blocks = [_proposals(suggestion.proposals)]
    if heaviest := suggestion.keywords.head(KEYWORDS_SHOWN).rows():
        blocks.append("Heaviest keywords: " + ", ".join(f"{keyword} {weight}" for keyword, weight in heaviest))
    return Report(f"{suggestion.title or 'The text'} ({version.scheme}, version {version.version})", blocks)


def proposals_text(results: pl.DataFrame) -> str:
    return "\n\n".join(str(Report(heading, [table])) for heading, table in proposals_by_document(results))


def proposals_by_document(results: pl.DataFrame) -> list[tuple[str, str | Table]]:
    documents = results.partition_by("source_id", "doc_id", "place")
    return [
        (f"{rows[0, 'place'] or rows[0, 'source_id']} {rows[0, 'title'] or ''}".strip(), _proposals(rows))
        for rows in documents
    ]


def _proposals(proposals: pl.DataFrame) -> str | Table:
    if note := proposals[0, "note"]:
        return f"No category: {note}."
    columns = proposals.select("rank", "category", "score", "category_title", "keywords")
    rows = [
        [rank, category, f"{score:.2f}", shortened(name, _NAME_CHARACTERS), keywords]
        for rank, category, score, name, keywords in columns.rows()
    ]
    return Table(["Rank", "Category", "Score", "Name", "Because of"], rows)
