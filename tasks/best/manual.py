"""The manual's text, as vectors to match documents against."""

import numpy as np
from scipy.sparse import hstack

from ..lake.views import Database
from .matrices import Array, Sparse, from_cells, heaviest, scale_columns, unit_rows, with_values

_INHERITED_WEIGHT = 0.6
_ENTRIES_PER_TERM = 2_000  # 装置 is in tens of thousands, where it says nothing and costs most of the time

_CELLS = """
    select category_id, keyword_id, frequency - inherited as own, inherited
    from manual_keywords join vocabulary using (keyword) where level = 'detailed'
"""


def manual_vectors(db: Database, branch_ids: Array, upper_ids: Array, terms: int) -> tuple[Sparse, Array]:
    """Terms by texts, and each category's four texts: its title, its scope, its branch's and its upper category's.

    A scope is the title with those above it. A group's text is that of all its categories.
    """
    categories = np.arange(len(branch_ids))
    category_ids, keyword_ids, *frequencies = db.sql(_CELLS).fetchnumpy().values()
    own, inherited = (
        from_cells(category_ids[counts > 0], keyword_ids[counts > 0], counts[counts > 0], (len(categories), terms))
        for counts in frequencies
    )
    idf = np.log((len(categories) + 1) / (np.bincount(own.indices, minlength=terms) + 0.5))

    def weighted(counts: Sparse) -> Sparse:
        return unit_rows(scale_columns(with_values(counts, np.log1p(counts.data)), idf))

    def grouped(counts: Sparse, groups: Array) -> Sparse:
        """A group of one has no text, or its member's would count again."""
        shared = np.bincount(groups)[groups] > 1
        members = from_cells(groups[shared], categories[shared], 1, (groups.max() + 1, len(categories)))
        return weighted(members @ counts.sign())

    title = weighted(own)
    scope = unit_rows(title + _INHERITED_WEIGHT * weighted(inherited))
    texts = [title, scope, grouped(own + inherited, branch_ids), grouped(own, upper_ids)]
    starts = np.cumsum([0, *(vectors.shape[0] for vectors in texts[:-1])])
    # The document's side of the match takes the manual's idf too, as a share of that of a term in one title alone.
    emphasis = np.minimum(idf / np.log((len(categories) + 1) / 1.5), 1)
    by_term = [heaviest(scale_columns(vectors, emphasis).T.tocsr(), _ENTRIES_PER_TERM) for vectors in texts]
    columns = np.array([categories, categories, branch_ids, upper_ids]) + starts[:, None]
    return hstack(by_term, format="csr"), columns.astype(np.int32)
