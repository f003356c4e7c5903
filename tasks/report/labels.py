"""What an ingest did to the labels of the user's own schemes."""

import polars as pl

from ...sql import model, over
from ..console import counted
from ..lake.views import Database, count, define, fetch
from ..schemes import NONE_OF_THESE
from .layout import Table, first_rows, listed
from .look_alikes import joined_names, look_alikes

CATEGORIES_SHOWN = 40
EXAMPLES_SHOWN = 3
PAIRS_SHOWN = 20

_OUTCOMES = ("newly labelled", "changed", "withdrawn", "unchanged", "unjudged")
_REMARKS = {
    "kept": "Labels kept, because the cell is blank here but they came from another sheet",
    "retired": "No label, because the manual has retired each category in the cell",
    "lacking": "Not in the lake, so the labels wait until the document is ingested",
}
_OUTRANKED = """
    select distinct coalesce(source_id, doc_id) from label_cells join labels_after using (scheme, doc_id)
    anti join labels using (scheme, doc_id, category) where scheme = $scheme and import_id >= $first order by 1
"""


def label_blocks(db: Database, scheme: str, first_import: int) -> list[str | Table]:
    """`first_import` is the first that this ingest made."""
    earlier = {"label_cells": "from main.label_cells where import_id < $first"}
    before = over(model("views/own_labels"), **earlier, standing_cells=model("views/standing_cells"))
    define(db, "labels_before", before, first=first_import)
    define(db, "labels_after", "from own_labels where scheme = $scheme", scheme=scheme)
    changes = fetch(db, model("label_changes"), scheme=scheme, first=first_import)
    documents = dict(db.execute("select category, count(*) from labels_after group by 1 order by 2 desc, 1").fetchall())
    in_manual = set(fetch(db, "select code from manuals where manual = $scheme", scheme=scheme)["code"])
    return [
        *_change_blocks(scheme, changes),
        *_outranked(db, scheme, first_import),
        *_category_blocks(scheme, documents),
        *_doubts(scheme, documents, in_manual),
    ]


def _change_blocks(scheme: str, changes: pl.DataFrame) -> list[str | Table]:
    tally = ", ".join(f"{len(changes.filter(outcome=outcome)):,} {outcome}" for outcome in _OUTCOMES)
    blocks: list[str | Table] = [f"{scheme}, in the {counted(len(changes), 'document')} read: {tally}."]
    examples = [
        [number, outcome, ", ".join(was), ", ".join(is_now or [])]
        for kind in ("changed", "withdrawn")
        for number, was, is_now, outcome in changes.filter(outcome=kind).head(EXAMPLES_SHOWN).rows()
    ]
    if examples:
        blocks.append(Table(["For example", "Label", "Was", "Is"], examples))
    for outcome, remark in _REMARKS.items():
        if numbers := changes.filter(outcome=outcome)["source_id"].to_list():
            blocks.append(f"{remark}: {counted(len(numbers), 'document')} ({listed(numbers)}).")
    return blocks


def _outranked(db: Database, scheme: str, first_import: int) -> list[str]:
    if not count(db, "stored_decisions where scheme = $scheme", scheme=scheme):
        return []
    numbers = fetch(db, _OUTRANKED, scheme=scheme, first=first_import).to_series().to_list()
    return [f"A reviewer's decision outranks the labels read for: {listed(numbers)}."] if numbers else []


def _category_blocks(scheme: str, documents: dict[str, int]) -> list[str | Table]:
    rows = [[category, f"{number:,}"] for category, number in documents.items() if category != NONE_OF_THESE]
    none_of_these = counted(documents.get(NONE_OF_THESE, 0), "document")
    summary = (
        f"{scheme} now has {counted(len(rows), 'category', 'categories')}, and {none_of_these} as {NONE_OF_THESE}."
    )
    return [summary, Table(["Category", "Documents"], first_rows(rows, CATEGORIES_SHOWN))] if rows else [summary]


def _doubts(scheme: str, documents: dict[str, int], in_manual: set[str]) -> list[str | Table]:
    """What the manual lists was meant. A slip in a cell may resemble a category that only the manual has so far."""
    blocks: list[str | Table] = []
    documents = dict.fromkeys(in_manual, 0) | documents
    pairs = [sorted(pair, key=in_manual.__contains__) for pair in look_alikes(documents) if not in_manual >= {*pair}]
    if pairs:
        rows = [[f"{name} ({documents[name]:,})" for name in pair] for pair in pairs]
        blocks += [
            "These are spelled almost alike. To merge a pair, put the first under 分類 and the second under 統合先 "
            f'in a table, and run: bunrui manual "{scheme}" FILE',
            Table(["Spelling", "Resembles"], first_rows(rows, PAIRS_SHOWN)),
        ]
    if joined := [name for name in joined_names(set(documents)) if name not in in_manual]:
        blocks.append(f"Each taken as one category: {listed(joined)}. To give several, separate them with commas.")
    if in_manual and (unlisted := [name for name in documents if name not in in_manual and name != NONE_OF_THESE]):
        blocks.append(f"Not in the manual: {listed(unlisted)}.")
    return blocks
