"""What the live version knows of a category."""

from pathlib import Path
from typing import NamedTuple

from ...sql import model
from ..errors import BunruiError
from ..knowledge.versions import Version, version_to_classify_with
from ..lake.connections import connect
from ..lake.snapshot import current_snapshot, lake_root
from ..lake.views import Database, define
from .hierarchy import Category, Hierarchy
from .lookup import category_meant

KEYWORDS = 20
TYPICAL_DOCUMENTS = 5
CONFUSIONS = 5
NEWEST_EXAMPLES = 1_000  # whose keywords are read

_EXAMPLES = "from stored_learned where version = $version and example is not null"
_SIZES = "select category, count(*) from (select unnest(categories) as category from examples) group by category"
_NEWEST = """
    select doc_id, text_id from examples
    where example in (select example from examples, unnest(categories) as own (category) where category in $members)
    order by example limit $most
"""
_SUCCESSORS = "select successors from successions join schemes using (manual) where scheme = $scheme and code = $code"
# Only `evaluate` stores misses, and its figures belong to no version.
_LAST_EVALUATION = """
    select run_id, documents from accuracy join runs using (run_id)
    where scheme = $scheme and ranker = $method and sample = 'held-out' and level = 'detailed' and command = 'evaluate'
    order by snapshot desc limit 1
"""


class Keyword(NamedTuple):
    keyword: str
    examples: int  # that have it, of the newest
    share: float  # the category's, of the keyword's weight in all


class Typical(NamedTuple):
    doc_id: str
    title: str | None
    keywords: list[str]


class Confusion(NamedTuple):
    other: str
    name: str | None
    lost: int  # documents of this category, whose wrong first proposal was the other
    gained: int  # and the reverse


class Portrait(NamedTuple):
    version: Version
    category: Category
    ancestors: list[Category]
    children: list[Category]
    examples: dict[str, int]  # by code, for each of those
    keywords: list[Keyword]
    typical: list[Typical]
    tested: int | None  # applications in the last evaluation, if there was one
    confusions: list[Confusion]


def explain(category: str, scheme: str | None = None, lake: Path | None = None) -> Portrait:
    snapshot = current_snapshot(lake_root(lake))
    version = version_to_classify_with(snapshot, scheme)
    with connect(snapshot) as db:
        define(db, "examples", _EXAMPLES, version=version.version)
        hierarchy = Hierarchy(db, version)
        meant = category_meant(category, hierarchy, dict(db.execute(_SIZES).fetchall()))
        _refuse_if_retired(db, meant, version.scheme)
        ancestors, children, members = hierarchy.ancestors(meant), hierarchy.children(meant), hierarchy.members(meant)
        examples = _count_examples(db, hierarchy, [*ancestors, meant, *children])

        define(db, "newest", _NEWEST, members=members, most=NEWEST_EXAMPLES)
        define(db, "newest_keywords", "select doc_id, keyword, weight from newest join stored_keywords using (text_id)")
        define(db, "marks", model("explain/marks"), version=version.version, members=members)
        keywords = db.execute(f"select keyword, examples, share from marks order by strength desc, 1 limit {KEYWORDS}")
        return Portrait(
            version,
            meant,
            ancestors,
            children,
            examples,
            [*map(Keyword._make, keywords.fetchall())],
            [*map(Typical._make, db.execute(model("explain/typical"), {"most": TYPICAL_DOCUMENTS}).fetchall())],
            *_confusions(db, version, hierarchy, members),
        )


def _refuse_if_retired(db: Database, category: Category, scheme: str) -> None:
    if category.is_retired:
        [(successors,)] = db.execute(_SUCCESSORS, {"scheme": scheme, "code": category.code}).fetchall()
        raise BunruiError(f"{category.code} is retired, and is succeeded by {', '.join(successors) or 'nothing'}.")


def _count_examples(db: Database, hierarchy: Hierarchy, categories: list[Category]) -> dict[str, int]:
    pairs = [(category.code, member) for category in categories for member in hierarchy.members(category)]
    codes, members = map(list, zip(*pairs, strict=True))
    return dict(db.execute(model("explain/sizes"), {"codes": codes, "members": members}).fetchall())


def _confusions(
    db: Database, version: Version, hierarchy: Hierarchy, members: list[str]
) -> tuple[int | None, list[Confusion]]:
    evaluation = db.execute(_LAST_EVALUATION, {"scheme": version.scheme, "method": version.method}).fetchone()
    if not evaluation:
        return None, []
    run_id, tested = evaluation
    rows = db.execute(model("explain/confusions"), {"run_id": run_id, "members": members, "most": CONFUSIONS})
    known = hierarchy.categories
    return tested, [
        Confusion(other, known[other].name if other in known else None, *counts) for other, *counts in rows.fetchall()
    ]
