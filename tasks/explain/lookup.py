"""From what a person types to the category that is meant."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from ..console import one_line
from ..errors import BunruiError
from ..ingest.codes import fi_codes
from ..ingest.spelling import compact
from ..report.layout import Table, shortened
from ..schemes import SCHEMES
from .hierarchy import Category, Hierarchy

MATCHES_SHOWN = 10
_NAME_CHARACTERS = 40
_GROUP_AS_IN_A_FILE_NAME = re.compile(r"(?<=\d)[-_](?=\d)")  # B60W30-09


def category_meant(typed: str, hierarchy: Hierarchy, examples: Mapping[str, int]) -> Category:
    """By its code, or else by its name. `examples` puts the near matches in order."""
    key, categories = compact(typed), hierarchy.categories.values()
    if not key:
        raise BunruiError("Name a category, by its code or its name.")
    for code in (typed, _office_code(typed, hierarchy.scheme)):
        if code in hierarchy.categories:
            return hierarchy.categories[code]

    largest_first = sorted(categories, key=lambda category: -examples.get(category.code, 0))
    keys = {category: (compact(category.code), compact(category.name or "")) for category in largest_first}
    live = {category: spellings for category, spellings in keys.items() if not category.is_retired}
    exact = [category for category, (code, _) in keys.items() if code == key]
    exact = exact or [category for category, (_, name) in live.items() if name == key]
    if len(exact) == 1:
        return exact[0]
    if exact:
        raise _choice(f"Several categories are called {typed!r}. Choose one by its code:", exact, examples)

    lack = f"The knowledge of {hierarchy.scheme} has no category {typed!r}."
    near = [category for category, (code, name) in live.items() if key in code or key in name]
    # A misspelling is looked for among the categories in use, since a manual can have 75,000.
    in_use = {category: spellings for category, spellings in live.items() if category.code in examples} or live
    if near := near or _misspelled(key, in_use):
        raise _choice(f"{lack} The nearest are:", near, examples)
    raise BunruiError(f"{lack} The view `categories` lists those of the lake.")


def _office_code(typed: str, scheme: str) -> str | None:
    """Cut to the scheme's depth, so that a gazette's whole FI code finds its subgroup."""
    if scheme not in SCHEMES:
        return None
    code, *_ = *fi_codes(_GROUP_AS_IN_A_FILE_NAME.sub("/", typed)).found, compact(typed)
    match = re.match(SCHEMES[scheme].category_pattern + r"(?!\d)", code)
    return match[0] if match else code


def _misspelled(key: str, spellings: Mapping[Category, tuple[str, str]]) -> list[Category]:
    by_spelling = {spelling: category for category, both in spellings.items() for spelling in both}
    return list(dict.fromkeys(by_spelling[close] for close in get_close_matches(key, by_spelling, MATCHES_SHOWN // 2)))


def _choice(message: str, ordered: Sequence[Category], examples: Mapping[str, int]) -> BunruiError:
    rows = [
        [code, f"{examples.get(code, 0):,}", shortened(name, _NAME_CHARACTERS)]
        for code, name, *_ in ordered[:MATCHES_SHOWN]
    ]
    more = [f"and {len(ordered) - len(rows):,} more"] if len(ordered) > len(rows) else []
    return BunruiError("\n".join([one_line(message), *Table(["Category", "Examples", "Name"], rows).lines(), *more]))
