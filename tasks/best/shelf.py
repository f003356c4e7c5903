"""Examples' bags, set aside on disk in partitions while their terms are numbered, so that few are ever in memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ...sql import model, over
from ..cores import ahead
from ..knowledge.workshop import Workshop
from ..lake.staging import Staging
from ..lake.terms import locate_terms
from ..lake.views import Database, define, fetch, scan
from ..scoring.sample import Sample
from .bags import Bags, read_bags
from .matrices import Array
from .space import Encoder, Space
from .storage import as_arrays, from_arrays
from .sums import Encoded

PARTITION_EXAMPLES = 10_000

_USED = "select keyword from shelved_terms union all select keyword from manual_keywords"
_NONE_KNOWN = "select 0 as keyword_id, '' as keyword where false"
_NUMBERED = """
    select keyword_id, in_text, in_names from shelved_terms join vocabulary using (keyword)
    order by partition_number, position
"""


class Partition(NamedTuple):
    sample: Sample
    files: list[Path]  # that hold its terms


def whole(db: Database, workshop: Workshop, sample: Sample) -> Partition:
    return Partition(sample, list(locate_terms(db, workshop.run.snapshot, sample["text_id"])))


def partitions(db: Database, workshop: Workshop, sample: Sample) -> list[Partition]:
    """They follow the files, so that each is read once. The newest come first, and spare sifting the old."""
    groups: list[dict[Path, Array]] = []
    for file, rows in reversed(locate_terms(db, workshop.run.snapshot, sample["text_id"]).items()):
        if not groups or sum(map(len, groups[-1].values())) >= PARTITION_EXAMPLES:
            groups.append({})
        groups[-1][file] = rows
    return [Partition(sample[np.sort(np.concatenate([*group.values()]))], list(group)) for group in groups]


def count_terms(numbered: tuple[int, Partition], staging: Staging) -> Path:
    """Writes the partition's terms, and its bags beside them."""
    number, partition = numbered
    terms, bags = read_bags(*partition)
    present = {"in_text": bags.title + bags.body + bags.codes, "in_names": bags.applicants}
    documents = {name: np.bincount(counts.indices, minlength=len(terms)) for name, counts in present.items()}
    path = staging.new_path("shelf", ".parquet")
    listed = pl.DataFrame({"keyword": terms, **documents}).with_row_index("position")
    listed.with_columns(partition_number=number).cast({pl.Int64: pl.Int32}).write_parquet(path, compression="lz4")
    np.savez(path.with_suffix(".npz"), allow_pickle=False, **as_arrays(bags))
    return path


class Shelf:
    """Defines `vocabulary`: the terms of `version`, if given, and then any others that are here or in the manual."""

    def __init__(
        self, db: Database, workshop: Workshop, parts: Sequence[Partition], version: int | None = None
    ) -> None:
        self._examples = [part.sample["document"].to_numpy() for part in parts]
        self._paths = workshop.spread("Counting terms", count_terms, enumerate(parts), workshop.run.staging)
        db.execute(f"create or replace temp view shelved_terms as {scan(self._paths)}")
        known = f"from stored_vocabulary where version = {version:d}" if version else _NONE_KNOWN
        define(db, "vocabulary", over(model("best/vocabulary"), known=known, used_keywords=_USED))
        self.terms = fetch(db, "select keyword from vocabulary order by keyword_id")["keyword"]

        ids, *documents = db.sql(_NUMBERED).fetchnumpy().values()
        self.in_text, self.in_names = (np.bincount(ids, counts, len(self.terms)) for counts in documents)
        sizes = [pl.scan_parquet(path, glob=False).select(pl.len()).collect().item() for path in self._paths]
        self._ids = np.split(ids, np.cumsum(sizes[:-1]))

    def take(self, number: int, space: Space) -> tuple[Encoder, Bags]:
        """Each partition can be taken once."""
        path, ids = self._paths[number].with_suffix(".npz"), self._ids[number]
        with np.load(path) as arrays:
            bags = from_arrays(Bags, arrays)
        path.unlink()
        return Encoder(space, self.terms.gather(ids), ids), bags

    def encoded(self, numbers: range, space: Space) -> Iterator[Encoded]:
        def encode(number: int) -> Encoded:
            encoder, bags = self.take(number, space)
            return Encoded(self._examples[number], encoder.ids, encoder.encode(bags))

        return ahead(encode, numbers, most=1)
