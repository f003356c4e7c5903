from pathlib import Path

from ..tasks.filtering.filters import DEFAULT_RECALL
from ..tasks.filtering.lists import batch_list
from ..tasks.ingest.columns import Named
from ..tasks.report.listings import Listing
from .listing import make_list
from .runtime import flow


@flow
def filter_apply(
    name: str,
    paths: list[Path],
    recall: float = DEFAULT_RECALL,
    out: Path | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
    language: str | None = None,
) -> Listing:
    """Score documents with a filter, and mark those to read to reach `recall`."""
    return make_list("filter apply", batch_list, name, paths, recall, out, lake, columns, language)
