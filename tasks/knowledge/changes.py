"""How the examples differ from those that a version learned."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ..lake.views import fetch
from ..scoring.sample import Sample
from .corpus import Corpus
from .versions import Version

_EARLIER = "select * exclude (version) from stored_examples where version = $version order by document"
_CATEGORIES_NOW = """
    select coalesce(catalogue.category_id, -1)
    from stored_catalogue as earlier left join catalogue using (level, category)
    where version = $version and level = 'detailed' order by earlier.category_id
"""


class Changes(NamedTuple):
    """An example whose text, date, applicants, codes or categories have changed is both gone and added."""

    since: Version
    gone: Sample  # numbered as in that version
    added: Sample
    earlier_age_keys: np.ndarray  # by example of that version
    examples_now: np.ndarray  # likewise: its number now, or -1 if it is gone
    categories_now: np.ndarray  # by detailed category of that version: its id now, or -1

    @property
    def size(self) -> int:
        """In applications."""
        return pl.concat([self.gone["application"], self.added["application"]]).n_unique()


def find_changes(corpus: Corpus, since: Version) -> Changes:
    earlier, roll = fetch(corpus.db, _EARLIER, version=since.version), corpus.roll
    facts = [name for name in earlier.columns if name != "document"]
    matched = earlier.drop("document").join(roll, on=facts, how="left", maintain_order="left")["document"]
    return Changes(
        since,
        gone=earlier.filter(matched.is_null()),
        added=roll.filter(~pl.col("document").is_in(matched.drop_nulls().implode())),
        earlier_age_keys=earlier["age_key"].to_numpy(),
        examples_now=matched.fill_null(-1).to_numpy(),
        categories_now=fetch(corpus.db, _CATEGORIES_NOW, version=since.version).to_series().to_numpy(),
    )
