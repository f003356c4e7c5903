"""What the review page holds of a result: its documents, and for a scheme the categories and labelled documents."""

import polars as pl

from ...sql import model, over
from ..knowledge.versions import Version
from ..lake.views import Database, count, fetch
from ..scoring.batch import WHOLE_BATCH
from ..scoring.proposals import IS_PROPOSED
from ..scoring.ranking import RANKS_WITH_REASONS

CLAIM_CHARACTERS = 6_000_000  # in one page, which a browser reads whole before it shows anything

# The commonest come first, so that a search of a whole manual finds the user's own field.
_CATEGORIES = """
    select category, title from stored_catalogue where version = $version and level = 'detailed'
    order by baseline_rank nulls last, category
"""


def classified_documents(rows: pl.DataFrame, db: Database) -> pl.DataFrame:
    """A document that the input spells in two ways is decided once."""
    is_shown = (pl.col("rank").fill_null(0) <= RANKS_WITH_REASONS) | pl.col("assign")
    once = rows.filter(pl.struct("doc_id", "rank").is_first_distinct(), is_shown)
    documents = once.group_by("doc_id", maintain_order=True).agg(
        pl.col("source_id", "place", "title", "note").first(),
        proposed=pl.col("category").filter(IS_PROPOSED),
        proposals=pl.struct("category", "score", "keywords", "similar").filter(pl.col("rank").is_not_null()),
    )
    return _with_texts(documents, fetch(db, f"select doc_id, abstract, technical_field, claims from ({WHOLE_BATCH})"))


def with_earlier_decisions(documents: pl.DataFrame, version: Version, db: Database) -> pl.DataFrame:
    if not count(db, "stored_decisions where scheme = $scheme", scheme=version.scheme):  # spares going through the lake
        return documents
    db.register("wanted", documents.select("doc_id"))
    earlier = fetch(db, model("page/earlier_decisions"), scheme=version.scheme)
    return documents.join(earlier, on="doc_id", how="left", maintain_order="left")


def listed_documents(rows: pl.DataFrame, db: Database) -> pl.DataFrame:
    query = over(
        model("page/filter_texts"),
        stored_records=model("filter/copies"),
        documents=model("views/documents"),
        publications="from related_publications",
        speakers=model("views/speakers"),
    )
    return _with_texts(rows.drop("abstract", "passage"), fetch(db, query))


def categories_of(version: Version, db: Database) -> pl.DataFrame:
    return fetch(db, _CATEGORIES, version=version.version)


def similar_documents(rows: pl.DataFrame, version: Version, db: Database) -> pl.DataFrame:
    wanted = rows.select(doc_id=pl.col("similar").str.split(", ").explode().unique())
    return fetch(db.register("wanted", wanted), model("page/examples"), version=version.version)


def _with_texts(documents: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """Each document keeps its first claim, and as many more as fit its share of the page."""
    share = CLAIM_CHARACTERS // max(len(documents), 1)
    claims = pl.col("claims")
    fitting = claims.list.eval(pl.element().str.len_chars().cum_sum() <= share).list.sum().clip(1)
    return documents.join(texts, on="doc_id", how="left", maintain_order="left").with_columns(
        _unwrapped(pl.col("abstract", "technical_field")),
        claims.list.head(fitting).list.eval(_unwrapped(pl.element())),
        claims_left_out=claims.list.slice(fitting).list.len(),
    )


def _unwrapped(text: pl.Expr) -> pl.Expr:
    """A line that ends in the middle of a clause goes on, so that a word which it cuts in two can be found."""
    english = text.str.replace_all(r"([!-~]) *\n *([!-~])", "$1 $2")
    return english.str.replace_all(r"([。、，：；]\s*\n|\n\s*【)|\n\s*", "$1")
