"""Documents as counts of terms: those of their text, and terms made of their codes and their applicants' names."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ..cores import on_every_core
from ..lake.terms import TermSource, read_term_counts
from ..schemes import CODE_DEPTHS
from ..scoring.sample import Sample
from .matrices import Array, Sparse, from_cells, scale_columns, scale_rows, without_zeros

_COMPANY_FORM = r"(?:株式|有限|合同)会社|\([株有]\)|[\s.,・]"
_APPLICANT_MARK = "@"  # starts no term of a text


class Bags(NamedTuple):
    """Each is documents by terms."""

    title: Sparse
    body: Sparse
    codes: Sparse
    applicants: Sparse

    @property
    def size(self) -> int:
        return self.title.shape[0]

    def rows(self, start: int, stop: int) -> "Bags":
        return Bags(*(counts[start:stop] for counts in self))

    def without_codes(self) -> "Bags":
        return self._replace(codes=from_cells([], [], [], self.codes.shape))

    def with_codes_among(self, is_kept: Array) -> "Bags":
        return self._replace(codes=without_zeros(scale_columns(self.codes, is_kept)))

    def title_alone(self) -> "Bags":
        """A document that has no title keeps its text."""
        return self._replace(body=without_zeros(scale_rows(self.body, np.diff(self.title.indptr) == 0)))

    def text_terms(self) -> Array:
        """How many distinct terms each document's text has."""
        return np.diff((self.title + self.body).indptr)


def read_bags(sample: Sample, sources: Sequence[TermSource]) -> tuple[pl.Series, Bags]:
    """The sample's terms in order, and its documents' counts of them. `sources` hold the terms of its texts."""
    text_ids, texts = np.unique(sample["text_id"].to_numpy(), return_inverse=True)
    found = on_every_core(partial(read_term_counts, text_ids=text_ids), sources)
    facts = _code_terms(sample), _applicant_terms(sample)
    terms, columns = _in_order([*(part.terms for part in found), *(fact["keyword"] for fact in facts)])

    def count(*, is_title: bool) -> Sparse:
        cells = [(np.zeros(0, np.int32),) * 3]
        for part, numbering in zip(found, columns, strict=False):
            chosen = part.is_title == is_title
            cells.append((part.texts[chosen], numbering.take(part.term_places[chosen]), part.counts[chosen]))
        rows, places, counts = map(np.concatenate, zip(*cells, strict=True))
        return from_cells(rows, places, counts, (len(text_ids), len(terms)))[texts]

    shape = len(sample), len(terms)
    of_facts = (from_cells(fact["row"], ids, 1, shape) for fact, ids in zip(facts, columns[len(found) :], strict=True))
    return terms, Bags(count(is_title=True), count(is_title=False), *of_facts)


def _in_order(lists: list[pl.Series]) -> tuple[pl.Series, list[Array]]:
    """The distinct terms in order, so that scores are always summed in one order, and each list's places there."""
    listed = pl.concat(lists, rechunk=True).to_frame().with_row_index("place").sort("keyword")
    places = np.empty(len(listed), np.int32)
    places[listed["place"].to_numpy()] = listed["keyword"].rle_id().to_numpy()
    terms = listed["keyword"].rle().struct.field("value").alias("keyword")
    return terms, np.split(places, np.cumsum([len(part) for part in lists[:-1]]))


def _code_terms(sample: Sample) -> pl.DataFrame:
    codes = sample.select("codes").with_row_index("row").explode("codes").drop_nulls()
    depths = pl.concat(codes.select("row", keyword=pl.col("codes").str.extract(depth, 0)) for depth in CODE_DEPTHS)
    return depths.drop_nulls().unique()


def _applicant_terms(sample: Sample) -> pl.DataFrame:
    """Pairs of characters, so that a company is known through changes of name, and 〇〇溶接 resembles △△溶接."""
    name = pl.col("applicants").str.normalize("NFKC").str.to_uppercase().str.replace_all(_COMPANY_FORM, "")
    return (
        sample.select("applicants")
        .with_row_index("row")
        .explode("applicants")
        .with_columns(name)
        .with_columns(start=pl.int_ranges(pl.col("applicants").str.len_chars().cast(pl.Int32) - 1))
        .explode("start")
        .drop_nulls()
        .select("row", keyword=_APPLICANT_MARK + pl.col("applicants").str.slice(pl.col("start"), 2))
        .unique()
    )
