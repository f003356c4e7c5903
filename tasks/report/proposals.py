"""Proposals, for the terminal."""

import polars as pl

from ..scoring.suggestion import Suggestion
from .layout import Report, Table, shortened

KEYWORDS_SHOWN = 12
_NAME_CHARACTERS = 24
_GROUNDS = ("category", "similar", "passage")


def suggestion_report(suggestion: Suggestion) -> Report:
    version = suggestion.version
    blocks = _proposals(suggestion.proposals)
    if heaviest := suggestion.keywords.head(KEYWORDS_SHOWN).rows():
        blocks.append("Heaviest keywords: " + ", ".join(f"{keyword} {weight}" for keyword, weight in heaviest))
    return Report(f"{suggestion.title or 'The text'} ({version.scheme}, version {version.version})", blocks)


def proposals_text(results: pl.DataFrame) -> str:
    return "\n\n".join(map(str, proposals_by_document(results)))


def proposals_by_document(results: pl.DataFrame) -> list[Report]:
    documents = results.partition_by("source_id", "doc_id", "place")
    return [
        Report(f"{rows[0, 'place'] or rows[0, 'source_id']} {rows[0, 'title'] or ''}".strip(), _proposals(rows))
        for rows in documents
    ]


def _proposals(proposals: pl.DataFrame) -> list[str | Table]:
    first = proposals.row(0, named=True)
    if first["rank"] is None:
        return [f"No category: {first['note']}."]
    columns = proposals.select("rank", "category", "score", "assign", "category_title", "keywords")
    rows = [
        [rank, category, f"{score:.2f}", "yes" if assign else "", shortened(name, _NAME_CHARACTERS), keywords]
        for rank, category, score, assign, name, keywords in columns.rows()
    ]
    blocks: list[str | Table] = [Table(["Rank", "Category", "Score", "Assign", "Name", "Because of"], rows)]
    if first["needs_review"]:
        blocks.append(f"Nothing is assigned: {first['note'] or 'no proposal is proven sure enough'}.")
    grounds = [[*cells] for cells in proposals.filter(pl.col("assign") | (pl.col("rank") == 1)).select(_GROUNDS).rows()]
    return [*blocks, Table(["Category", "Nearest labelled documents", "Passage"], grounds)]
