"""The document record that every format ends in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..digests import digest
from ..errors import UnreadableError
from . import codes, prose
from .applicants import name_alone
from .dates import parse_date
from .labels import category_names
from .numbers import application_id, is_counter, is_placeholder, named_application, publication_id

Row = dict[str, object]

_JAPANESE = re.compile("[ぁ-ヶ一-鿿ｦ-ﾟ]")
CODE_READERS = {"fi": codes.fi_codes, "ipc": codes.ipc_codes, "themes": codes.theme_codes, "fterms": codes.fterm_codes}


class Reject(NamedTuple):
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass
class Found:
    """A document as a reader found it: everything is still spelled the file's way."""

    place: str
    is_gazette: bool = False
    is_lesser_copy: bool = False  # a PDF or an excerpt, which only supplies what other copies lack
    number: str = ""
    qualified_number: str = ""  # where `number` alone does not say what kind of publication it is
    doc_id: str = ""  # where the reader knows it
    application: str = ""
    first_publication: str = ""  # of the same application
    grant: str = ""  # its number
    filed: str = ""
    published: str = ""
    title: str = ""
    abstract: str = ""
    technical_field: str = ""
    claims: list[str] = field(default_factory=list)
    applicants: list[str] = field(default_factory=list)
    fi: str = ""
    ipc: str = ""
    themes: str = ""
    fterms: str = ""
    partial_lists: tuple[str, ...] = ()  # those known to be cut short, besides the codes that end in 他
    labels: dict[str, str] = field(default_factory=dict)  # an own scheme: its cell
    is_reference: bool = False  # a row that only names a document, which another file brings
    other_cells: dict[str, str] = field(default_factory=dict)  # by heading. They are never stored.
    listed_as: bool | None = None  # relevant or not, where a filter's list came with the row already judged


class Recorder:
    """Turns what was found in one file into rows of `records`."""

    def __init__(self) -> None:
        self._texts_by_own_number: dict[str, int] = {}

    def record(self, found: Found) -> Iterator[Row | Reject]:
        """A date, code or label that cannot be read is a reject of its own, and the document is kept without it."""
        row, text_id = _text_columns(found)
        number = prose.tidy(found.number)
        official_id = publication_id(found.qualified_number or number)
        given_id = found.doc_id or official_id or (_application_meant(found) if found.is_reference else None)
        if not text_id and not given_id and is_placeholder(number):
            yield Reject(found.place, "it has neither a number nor any text")
            return
        for name in ("filed", "published"):
            cell = getattr(found, name).strip()
            try:
                row[name] = None if prose.is_blank(cell) else parse_date(cell)
            except UnreadableError as error:
                yield Reject(found.place, f"{name}: {error}. The document was kept without it")
        partial_lists = found.partial_lists
        for name, read in CODE_READERS.items():
            if (cell := getattr(found, name)) and (cell := prose.tidy(cell)):
                if (shown := codes.cut_short(cell)) is not None:
                    cell, partial_lists = shown, (*partial_lists, name)
                listed = read(cell)
                row[name] = listed.found or None
                if listed.unreadable:
                    yield Reject(found.place, f"{name}: {_not_a_code(listed.unreadable)}")
        labels = {}
        for scheme, cell in found.labels.items():
            try:
                labels[scheme] = category_names(cell)
            except UnreadableError as error:
                yield Reject(found.place, f"{scheme}: {error}. The document's labels were left as they were")
        doc_id = given_id or self._own_id(number, text_id, found.application)
        application = application_id(found.application, is_utility_model=doc_id.endswith(("U", "Y")))
        if not application and not official_id:
            application = named_application(number)
        yield row | {
            "place": found.place,
            "is_gazette": found.is_gazette,
            "is_lesser_copy": found.is_lesser_copy or _is_translation(found, doc_id),
            "doc_id": doc_id,
            "is_official": bool(official_id),
            "source_id": found.number.strip() or None,
            "application_id": application,
            "first_publication": publication_id(found.first_publication) if found.first_publication else None,
            "grant_id": _grant_id(doc_id if official_id else "", found.grant),
            "applicants": list(dict.fromkeys(filter(None, map(name_alone, found.applicants)))) or None,
            "partial_lists": partial_lists,
            "labels": labels,
            "is_reference": found.is_reference,
            "other_cells": found.other_cells,
            "listed_as": found.listed_as,
            "whole_application": application if found.is_reference and doc_id == application else None,
        }

    def _own_id(self, number: str, text_id: int, application: str) -> str:
        if application_key := application_id(application):  # many applications have one title, and nothing else
            text_id ^= digest("application", application_key)
        by_text = f"text-{text_id % 2**64:016x}"
        if is_placeholder(number):
            return by_text
        # Only an official number proves that two different texts are copies of one document.
        is_unique = not is_counter(number) and self._texts_by_own_number.setdefault(number, text_id) == text_id
        return number if is_unique else f"{number}-{by_text}"


def _is_translation(found: Found, doc_id: str) -> bool:
    """Google's English for a Japanese gazette must not replace its own words."""
    is_japanese = _JAPANESE.search(found.title) or _JAPANESE.search(found.abstract)
    return not is_japanese and doc_id.startswith("JP") and bool(found.title or found.abstract)


def _application_meant(found: Found) -> str | None:
    """None unless the row's only number is an application's."""
    has_no_other = found.number == found.application or is_placeholder(found.number)
    return application_id(found.application) if has_no_other else named_application(found.number)


def _grant_id(official_id: str, registration: str) -> str | None:
    """J-PlatPat mostly keeps a granted application under its first number, and fills in 登録番号."""
    number = publication_id(registration) if registration and not official_id.endswith("B") else official_id
    return number if number and number.endswith("B") else None


def _text_columns(found: Found) -> tuple[Row, int]:
    """The text with its digests, and their combination, which is zero if there is no text."""
    claims = [claim for text in found.claims for claim in prose.split_claims(text)]
    texts = {
        "title": prose.tidy_title(found.title),
        "abstract": prose.tidy_abstract(found.abstract),
        "technical_field": prose.tidy(found.technical_field),
        "claims": "\0".join(claims),
    }
    row: Row = {}
    text_id = 0
    for name, text in texts.items():
        if text:
            row[name] = claims if name == "claims" else text
            row[f"{name}_digest"] = field_digest = digest(name, text)
            text_id ^= field_digest
    return row, text_id


def _not_a_code(text: str) -> str:
    if re.search(r"\dE\+\d", text):
        return f"{text[:40]!r} is a code that Excel has turned into a number: format the column as text"
    return f"{text[:40]!r} is not a code. The document was kept without it"
