"""Documents as counts of terms: those of their text, and terms made of their codes and their applicants' names."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ...sql import model, over
from ..lake.views import Database, define, fetch
from ..schemes import CODE_DEPTHS
from ..scoring.sample import Sample
from .matrices import Array, Sparse, from_cells, scale_columns, scale_rows, without_zeros

_TITLE, _BODY, _CODE, _APPLICANT = range(4)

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


def read_bags(db: Database, sample: Sample, also: str = "") -> tuple[pl.Series, Bags]:
    """The terms in order, which the connection's `vocabulary` then numbers. `also` is a query for more of them."""
    db.register("sampled", sample).register("fact_terms", pl.concat([_code_terms(sample), _applicant_terms(sample)]))
    found = model("best/sample_terms")
    used = f"select keyword from ({found})" + (f" union all {also}" if also else "")
    define(db, "vocabulary", over(model("vocabulary"), used_keywords=used), title=_TITLE, body=_BODY)
    terms = fetch(db, "select keyword from vocabulary order by keyword_id")["keyword"]
    query = f"select document, keyword_id, occurrences, kind from ({found}) join vocabulary using (keyword)"
    *cells, kinds = db.sql(query, params={"title": _TITLE, "body": _BODY}).fetchnumpy().values()
    shape = len(sample), len(terms)
    counts = []
    for kind in (_TITLE, _BODY, _CODE, _APPLICANT):
        documents, keyword_ids, occurrences = (column[kinds == kind] for column in cells)
        counts.append(from_cells(documents, keyword_ids, occurrences, shape))
    return terms, Bags(*counts)


def _code_terms(sample: Sample) -> pl.DataFrame:
    codes = sample.select("document", "codes").explode("codes").drop_nulls()
    depths = pl.concat(codes.select("document", keyword=pl.col("codes").str.extract(depth, 0)) for depth in CODE_DEPTHS)
    return depths.drop_nulls().unique().with_columns(kind=pl.lit(_CODE, pl.UInt8))


def _applicant_terms(sample: Sample) -> pl.DataFrame:
    """Pairs of characters, so that a company is known through changes of name, and 〇〇溶接 resembles △△溶接."""
    name = pl.col("applicants").str.normalize("NFKC").str.to_uppercase().str.replace_all(_COMPANY_FORM, "")
    return (
        sample.select("document", "applicants")
        .explode("applicants")
        .with_columns(name)
        .with_columns(start=pl.int_ranges(pl.col("applicants").str.len_chars().cast(pl.Int32) - 1))
        .explode("start")
        .drop_nulls()
        .select("document", keyword=_APPLICANT_MARK + pl.col("applicants").str.slice(pl.col("start"), 2))
        .unique()
        .with_columns(kind=pl.lit(_APPLICANT, pl.UInt8))
    )
