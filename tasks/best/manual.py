"""The manual's text for each category, as vectors to match documents against."""

import numpy as np

from ..lake.views import Database
from .matrices import Sparse, from_cells, heaviest, scale_columns, unit_rows, with_values

_INHERITED_WEIGHT = 0.6
_CATEGORIES_PER_TERM = 2_000  # 装置 is in tens of thousands, where it says nothing and costs most of the time

_CELLS = """
    select category_id, keyword_id, frequency - inherited as own, inherited
    from manual_keywords join vocabulary using (keyword) where level = 'detailed'
"""


def manual_vectors(db: Database, categories: int, terms: int) -> tuple[Sparse, Sparse]:
    """Terms by categories: for a category's own text, and for that together with the text above it."""
    category_ids, keyword_ids, *frequencies = db.sql(_CELLS).fetchnumpy().values()
    own, inherited = (
        from_cells(category_ids[counts > 0], keyword_ids[counts > 0], counts[counts > 0], (categories, terms))
        for counts in frequencies
    )
    idf = np.log((categories + 1) / (np.bincount(own.indices, minlength=terms) + 0.5))

    def weighted(counts: Sparse) -> Sparse:
        return unit_rows(scale_columns(with_values(counts, np.log1p(counts.data)), idf))

    title = weighted(own)
    scope = unit_rows(title + _INHERITED_WEIGHT * weighted(inherited))
    return heaviest(title.T.tocsr(), _CATEGORIES_PER_TERM), heaviest(scope.T.tocsr(), _CATEGORIES_PER_TERM)
