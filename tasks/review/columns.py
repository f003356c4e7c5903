"""The table of decisions, with one row per document and subject. A page saves one, and a workbook holds one.

scheme, filter     The subject. One of them is filled, in every row, so that it survives sorting and "Save as CSV".
source_id, doc_id  The document.
decision           Blank is undecided, and changes nothing. `withdraw` takes back earlier decisions.
                   For a scheme: `accept`, `none`, or all of the document's categories. One that an own scheme does
                   not have yet follows `new`. For a filter: `relevant`, `noise`, or any other of its grades.
rejected           Categories that are wrong. They count where `decision` is blank, too.
proposed           The categories that `accept` stands for: those assigned, or else the first.
note               The reviewer's.
reviewer, decided  Who, and when (ISO 8601 with a zone). Without them, the file's last author and the time of saving.
run_id             The result that the row answers.
file, introduced   An export's: where the decision came from, and its categories as `new`, for a lake that lacks them.

Only the subject, `doc_id` and `decision` are needed. Any language's headings and words are read.
"""

from typing import Literal, get_args

from ..report.language import Language, words

Field = Literal[
    "scheme",
    "filter",
    "source_id",
    "doc_id",
    "decision",
    "rejected",
    "proposed",
    "note",
    "reviewer",
    "decided",
    "run_id",
    "file",
    "introduced",
]
Word = Literal["accept", "none", "withdraw", "new", "relevant", "noise"]

SEPARATOR = "; "  # between categories, since an FI code may have a comma


def word(name: Word, language: Language) -> str:
    return words("decisions", language)[name]


def heading(field: Field, language: Language) -> str:
    """In a table that has nothing but decisions."""
    return words("decisions", language)[field]


def headings(field: Field) -> tuple[str, ...]:
    """In every language."""
    return tuple(heading(field, language) for language in get_args(Language))


def marked(heading: str) -> str:
    """Beside the user's own columns, which may be called anything. Where one heading is marked, no plain one counts."""
    return f"{heading} (bunrui)"
