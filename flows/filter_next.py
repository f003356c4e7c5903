from pathlib import Path

from ..tasks.filtering.filters import DEFAULT_RECALL
from ..tasks.filtering.lists import USUAL_COUNT, judging_list
from ..tasks.ingest.columns import Named
from ..tasks.report.listings import Listing
from .listing import make_list
from .runtime import flow


@flow
def filter_next(
    name: str,
    paths: list[Path] | None = None,
    count: int = USUAL_COUNT,
    recall: float = DEFAULT_RECALL,
    out: Path | None = None,
    lake: Path | None = None,
    columns: Named | None = None,
    language: str | None = None,
) -> Listing:
    """Hand out the applications of a filter's search that are most worth judging, and say whether to stop."""
    return make_list("filter next", judging_list(count), name, paths or None, recall, out, lake, columns, language)
