"""The SQL that turns counts into per-category knowledge, run on a stretch of terms at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.sparse import vstack

from ...sql import model
from ..cores import on_every_core
from ..lake.views import Database, fetch
from .experts import Experts
from .matrices import Array, Sparse, from_cells, row_of_each_value

_CELLS_AT_ONCE = 500_000


def associations(db: Database, meetings: Sparse, term_examples: Array, category_shares: Array) -> Sparse:
    """Terms by categories."""
    shares = pl.DataFrame({"share": category_shares}).with_row_index("category_id").cast({"category_id": pl.Int32})

    def weigh(terms: slice) -> Sparse:
        counts = pl.DataFrame({"examples": term_examples[terms]}).with_columns(keyword_id=_positions)
        with db.cursor() as cursor:
            cursor.register("meetings", _cells(meetings[terms], "examples"))
            cursor.register("term_counts", counts).register("category_shares", shares)
            keyword_ids, category_ids, weights = fetch(cursor, model("best/associations"))
        return from_cells(keyword_ids, category_ids, weights, (len(counts), len(shares)))

    return vstack(on_every_core(weigh, _stretches(meetings)), format="csr")


def knowledge_rows(db: Database, experts: Experts, terms: pl.Series) -> Iterator[pl.DataFrame]:
    """A term weighs its association with a category, and its weight in the category's title."""
    for stretch in _stretches(experts.association):
        weights = experts.association[stretch] + experts.manual[stretch, : len(experts.examples)]
        rows = fetch(db.register("weights", _cells(weights, "weight")), model("shares"))
        keywords = terms.gather(rows["keyword_id"] + stretch.start)
        yield rows.with_columns(keyword=keywords, level=pl.lit("detailed"))


_positions = pl.int_range(pl.len(), dtype=pl.Int32)


def _cells(by_term: Sparse, name: str) -> pl.DataFrame:
    return pl.DataFrame({"keyword_id": row_of_each_value(by_term), "category_id": by_term.indices, name: by_term.data})


def _stretches(matrix: Sparse) -> list[slice]:
    """Of rows, with about as many cells in each."""
    cuts = np.searchsorted(matrix.indptr, np.arange(_CELLS_AT_ONCE, matrix.nnz, _CELLS_AT_ONCE))
    return [slice(*bounds) for bounds in pairwise(np.unique([0, *cuts, matrix.shape[0]]).tolist())]
