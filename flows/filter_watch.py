from pathlib import Path

from ..tasks.filtering.filters import DEFAULT_RECALL
from ..tasks.filtering.lists import watch_list
from ..tasks.ingest.columns import Named
from ..tasks.report.listings import Listing
from .listing import make_list
from .runtime import flow


@flow
def filter_watch(
    name: str,
    paths: list[Path],
    recall: float = DEFAULT_RECALL,
    out: Path | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
    language: str | None = None,
) -> Listing:
    """List what is new to a filter, what is still to be read, and what has been granted."""
    return make_list("filter watch", watch_list, name, paths, recall, out, lake, columns, language, may_be_empty=True)
