"""Telling bunrui's own result files, when they come back."""

from collections.abc import Iterable
from typing import get_args

from ..report.language import Language, words
from ..review.columns import headings, marked
from .sheets import Sheet, heading_key

# What they say about a row. None of it is a judgement, and none of it is the document's text.
RESULT_COLUMNS = (
    *("source_id", "doc_id", "score", "relevant", "read", "spot_check", "listed", "assign", "needs_review"),
    *("title", "abstract", "keywords", "keywords_against", "passage", "note", "other_numbers", "place"),
    *("rank", "category_title", "similar", "version"),
)

# A workbook has the user's own columns, under any headings, beside bunrui's marked ones.
WORKBOOK_FIELDS = {
    f"marked_{field}": tuple(map(marked, headings(field))) for field in ("source_id", "doc_id", "filter", "decision")
}
# Over its list of categories, none of which is then taken for a heading.
WORKBOOK_FIELDS["marked_choices"] = tuple(marked(words("workbook", name)["choices"]) for name in get_args(Language))

FOR_REVIEW = "Decisions are taken back by `bunrui review`"

_MARK = heading_key(marked(""))
_IDS = {"SOURCEID", "DOCID"}
_VERDICTS = {"SCORE", "RELEVANT", "READ", "SPOTCHECK"}
_ONLY_IN_RESULTS = {"SCORE", "READ", "SPOTCHECK", "LISTED", "NEEDSREVIEW", "PASSAGE", "OTHERNUMBERS", "KEYWORDSAGAINST"}
_SCORES_OF_THE_JUDGED = {"1": True, "1.0": True, "0": False, "0.0": False}


def has_our_columns(sheet: Sheet) -> bool:
    """Also a sheet that a result's columns have been pasted into."""
    return not _IDS.isdisjoint(sheet.keys) or len(_VERDICTS.intersection(sheet.keys)) > 1


def is_a_result(sheet: Sheet) -> bool:
    """Unlike a view, or someone else's table with a doc_id."""
    return has_our_columns(sheet) and not _ONLY_IN_RESULTS.isdisjoint(sheet.keys)


def are_of_decisions(names: Iterable[str]) -> bool:
    """Whether they head a page's file or an export, whose rows have their own subjects, times and words."""
    keys = set(map(heading_key, names))
    return all(not keys.isdisjoint(map(heading_key, headings(field))) for field in ("rejected", "decided", "run_id"))


def is_marked(heading: str) -> bool:
    return heading_key(heading).endswith(_MARK)


def names_the_filter(heading: str) -> bool:
    return heading_key(heading) in map(heading_key, WORKBOOK_FIELDS["marked_filter"])


def listed_as(score: str) -> bool | None:
    """Relevant or not, where a filter's list came with the row already judged."""
    return _SCORES_OF_THE_JUDGED.get(score)
