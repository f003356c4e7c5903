"""Documents as a ranker sees them: no numbers and no codes, so that neither can sway a proposal."""

from typing import NamedTuple

import polars as pl

from ..lake.views import Database, fetch


class Sample(NamedTuple):
    size: int
    keywords: pl.DataFrame  # (document, keyword, weight), where documents count from 0


def sample_of(db: Database, text_ids: pl.Series) -> Sample:
    """Document n is the nth of these stored texts."""
    db.register("sampled", text_ids.to_frame("text_id").with_row_index("document"))
    query = "select document::integer as document, keyword, weight from sampled join stored_keywords using (text_id)"
    return Sample(len(text_ids), fetch(db, query))
