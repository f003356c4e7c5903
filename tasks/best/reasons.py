"""Why a category was proposed: what each term added to its log-odds, and which examples stand nearest."""

from itertools import repeat

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from .blend import FEATURES, features
from .experts import MANUAL_SIGNALS, RIDGE_SIGNALS, Experts
from .matrices import Array, Sparse, row_of_each_value, through_features, values_at, with_values
from .space import Encoder, Vectors


def contributions(
    pairs: pl.DataFrame, blends: Array, rows: Array, vectors: Vectors, encoder: Encoder, experts: Experts
) -> Sparse:
    """Pairs by the encoder's terms. Each pair has a row of `blends`, and its document's row of `vectors` in `rows`.

    Eight signals are sums over the document's terms. What each of them does to the log-odds is shared out in proportion
    to those summands, so a pair's contributions add up to exactly what it would lose if its terms said nothing.
    """
    categories = pairs["category_id"].to_numpy()
    text = vectors.text[rows]
    pair = row_of_each_value(text)

    def log_odds_per_unit(signal: str, without_terms: Array) -> Array:
        gain = _gain(pairs, blends, signal, without_terms)
        amount = pairs[signal].to_numpy() - without_terms
        return np.divide(gain, amount, out=np.zeros(len(pairs)), where=amount != 0).astype(np.float32)

    targets = experts.ridge_columns[:, categories]
    per_unit = np.array([*map(log_odds_per_unit, RIDGE_SIGNALS, experts.intercepts[targets])]) * vectors.scale[rows]
    effects = through_features(text, encoder.projection, experts.ridge, targets, per_unit)

    term_ids = encoder.by_id(text).indices
    lookups = [("association", experts.association, categories)]
    lookups += zip(MANUAL_SIGNALS, repeat(experts.manual), experts.manual_columns[:, categories])
    for signal, matrix, columns in lookups:
        per_unit = log_odds_per_unit(signal, np.zeros(len(pairs)))
        if per_unit.any():
            effects += values_at(matrix, term_ids, columns[pair]) * per_unit[pair]
    return with_values(text, text.data * effects)


def applicant_contributions(pairs: pl.DataFrame, blends: Array) -> Sparse:
    """One column, to stand beside those of the terms."""
    return csr_array(_gain(pairs, blends, "applicant", np.zeros(len(pairs)))[:, None], dtype=np.float32)


def _gain(pairs: pl.DataFrame, blends: Array, signal: str, silent: Array) -> Array:
    """The log-odds that a signal adds by being what it is, rather than `silent`."""
    places = [place for place, feature in enumerate(FEATURES) if signal in feature.value.meta.root_names()]
    change = features(pairs, places) - features(pairs.with_columns(pl.Series(signal, silent)), places)
    return np.einsum("ij,ij->i", change, blends[:, places])


def nearest_examples(neighbours: Sparse, categories: Array, experts: Experts, most: int) -> tuple[Array, Array]:
    """Pairs, and for each the nearest examples that have its category, nearest first. `neighbours` has a row a pair."""
    pair = row_of_each_value(neighbours)
    found = pl.DataFrame({"pair": pair, "example": neighbours.indices, "likeness": neighbours.data})
    nearest = (
        found.filter(values_at(experts.labels, neighbours.indices, categories[pair]) > 0)
        .sort("pair", "likeness", "example", descending=[False, True, False])
        .filter(pl.col("pair").shift(most).ne_missing(pl.col("pair")))
    )
    return nearest["pair"].to_numpy(), nearest["example"].to_numpy()
