"""Reading the stored terms of some texts straight from their files, which keeps them numbered rather than spelled."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from ..keywords.stretches import starts_of
from .snapshot import Snapshot
from .views import Database, fetch

TermSource = Path | pl.DataFrame  # a file of the table `terms`, or such rows that are not stored

_COLUMNS = ["text_id", "field", "term", "occurrences"]


class TermCounts(NamedTuple):
    """All but the first have a value for each text, field and term."""

    terms: pl.Series  # distinct
    texts: np.ndarray  # positions among the texts that were asked for
    term_places: np.ndarray  # positions in `terms`
    counts: np.ndarray
    is_title: np.ndarray


def locate_terms(db: Database, snapshot: Snapshot, text_ids: pl.Series) -> dict[Path, np.ndarray]:
    """The files that hold these texts' terms, oldest first, each with the positions of its texts."""
    db.register("located", text_ids.to_frame("text_id").with_row_index("position"))
    query = "select terms_file, list(position) from located join stored_texts using (text_id) group by terms_file"
    names, positions = fetch(db, query)
    by_name = dict(zip(names, positions, strict=True))
    return {path: by_name[path.name].to_numpy() for path in snapshot.paths("terms") if path.name in by_name}


def read_term_counts(source: TermSource, text_ids: np.ndarray) -> TermCounts:
    """`text_ids` are distinct, and in order."""
    table = _read(source)
    owners, counts = table["text_id"].to_numpy(), table["occurrences"].to_numpy()
    fields, terms = (table[name].dictionary_encode().combine_chunks() for name in ("field", "term"))
    is_title = np.array([name == "title" for name in fields.dictionary.to_pylist()], bool)

    # A text's rows stand together, so it is looked up once.
    firsts = starts_of(owners)
    places = np.searchsorted(text_ids, owners[firsts]).astype(np.int32)
    places[text_ids.take(places, mode="clip") != owners[firsts]] = -1
    texts = places.repeat(np.diff(firsts, append=len(owners)))
    wanted = slice(None) if places.min(initial=0) >= 0 else np.flatnonzero(texts >= 0)

    term_places = terms.indices.to_numpy()[wanted]
    is_used = np.zeros(len(terms.dictionary), bool)
    is_used[term_places] = True
    return TermCounts(
        pl.Series("keyword", terms.dictionary, pl.String).filter(is_used),
        texts[wanted],
        (is_used.cumsum(dtype=np.int32) - 1).take(term_places),
        counts[wanted],
        is_title.take(fields.indices.to_numpy()[wanted]),
    )


def _read(source: TermSource) -> pa.Table:
    if isinstance(source, pl.DataFrame):
        return source.select(_COLUMNS).cast({"field": pl.String, "term": pl.String}).to_arrow()
    from pyarrow.parquet import ParquetFile  # which `suggest` starts faster without

    with ParquetFile(source, read_dictionary=["field", "term"]) as file:
        return file.read(_COLUMNS, use_threads=False)
