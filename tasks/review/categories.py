"""The categories that a cell names, by code or by name. Nothing becomes a category unless it is marked as new."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NoReturn

from ...sql import model, over
from ..errors import UnreadableError
from ..ingest.dates import is_date
from ..ingest.labels import NAME_IN_A_CELL, category_name, plain_name
from ..ingest.record import CODE_READERS
from ..ingest.spelling import compact
from ..lake.views import Database
from ..schemes import NONE_OF_THESE, SCHEMES
from .columns import word

_NEW = re.compile(r"(?:new|ｎｅｗ|新規?)\s*[:：]", re.IGNORECASE)
_BEFORE_AN_EXTENSION = re.compile(r"(?<=\d)[,，](?=\s*\d{3})")  # of an FI code
_LESSER_SEPARATOR = re.compile(r"[\s・/／+＋&＆]+")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(E[+-]?\d+)?")
_SHORT_DATE = re.compile(r"\d+月\d+日|\d+-[A-Z]{3}|[A-Z]{3}-\d+")
_MOST_PARTS_OF_A_NAME = 8


class Categories:
    """Of one scheme."""

    def __init__(self, db: Database, scheme: str) -> None:
        self._scheme, self._office = scheme, SCHEMES.get(scheme)
        schemes = "from main.schemes where scheme = $scheme"  # spares working out every other scheme's categories
        views = {"schemes": schemes, "labels": model("review/used_categories"), "categories": model("views/categories")}
        rows = db.execute(over(model("review/known_categories"), **views), {"scheme": scheme}).fetchall()
        self._retired = {category: successors for category, *_, successors in rows if successors is not None}
        # In a scheme of the user's own, a parent may be given to a document too.
        self._upper = {category for category, _, is_upper, _ in rows if is_upper and self._office}
        titled = [(category, title) for category, title, *_ in rows if title and category not in self._retired]
        self._titles = Counter(_key(title) for _, title in titled)
        self._by_key = {_key(title): category for category, title in titled if self._titles[_key(title)] == 1}
        forms = ("{}{}", "{}:{}", "{}({})")
        self._by_key |= {_key(form.format(*pair)): pair[0] for pair in titled for form in forms}
        self._by_key |= {_key(category): category for category, *_ in rows}
        self.has_numbers = any(map(_NUMBER.fullmatch, self._by_key))
        self._complaint = cache(self._why_unknown)

    def introduce(self, cells: Iterable[str], lists: Iterable[str]) -> None:
        """Takes in what is marked as new. `lists` have a name on each line, commas and all."""
        parts = [part for cell in cells if _NEW.search(cell) for part in NAME_IN_A_CELL.findall(self._uncut(cell))]
        for part in dict.fromkeys(map(str.strip, [*(line for cell in lists for line in cell.splitlines()), *parts])):
            if mark := _NEW.match(part):
                name = category_name(part[mark.end() :])
                for category in self._codes(name) if self._office else filter(None, [name]):
                    self._retired.pop(self._by_key.setdefault(_key(category), category), None)

    def split(self, cell: str) -> Iterator[tuple[str, list[str] | None]]:
        """Each part of the cell, and the categories that it names, if it names any."""
        cell = self._uncut(cell)
        parts = [part for part in NAME_IN_A_CELL.finditer(cell) if part[0].strip()]
        first = 0
        while first < len(parts):  # the longest run of parts that is one name, since a name may have commas
            for last in reversed(range(first, min(len(parts), first + _MOST_PARTS_OF_A_NAME))):
                text = cell[parts[first].start() : parts[last].end()].strip()
                if (found := self._found(text, is_one_part=last == first)) or last == first:
                    yield text, found and list(map(self._checked, found))
                    first = last + 1
                    break

    def named(self, cell: str) -> set[str]:
        """For a cell that has nothing but categories."""
        return {category for text, found in self.split(cell) for category in found or self.refuse(text)}

    def refuse(self, text: str) -> NoReturn:
        raise UnreadableError(self._complaint(text))

    def _uncut(self, cell: str) -> str:
        return _BEFORE_AN_EXTENSION.sub(" ", cell) if self._office and self._office.codes == "fi" else cell

    def _found(self, text: str, *, is_one_part: bool) -> list[str] | None:
        name = text[mark.end() :] if (mark := _NEW.match(text)) else text
        if category := self._by_key.get(_key(plain_name(name))):
            return [category]
        if not is_one_part:
            return None
        if category_name(name) == NONE_OF_THESE or compact(name) == compact(word("none", "en")):
            return [NONE_OF_THESE]
        pieces = self._codes(name) or _LESSER_SEPARATOR.split(name)
        found = [category for piece in pieces if (category := self._by_key.get(_key(piece)))]
        return found if len(found) == len(pieces) else None

    def _codes(self, text: str) -> list[str]:
        """However they are spelled, and cut to the scheme's depth. Empty unless the text has nothing else."""
        if not self._office or (codes := CODE_READERS[self._office.codes](text)).unreadable:
            return []
        matches = [re.match(self._office.category_pattern, code) for code in codes.found]
        return [match[0] for match in matches if match] if all(matches) else []

    def _checked(self, category: str) -> str:
        if (successors := self._retired.get(category)) is not None:
            instead = f". It became {', '.join(successors)}" if successors else ""
            raise UnreadableError(f"the manual has retired {category}{instead}")
        if category in self._upper:
            raise UnreadableError(f"{category} is above the categories of {self._scheme}")
        return category

    def _why_unknown(self, text: str) -> str:
        key, shown = _key(text), repr(text[:40])
        if self._titles[key]:
            return f"{shown} is the name of {self._titles[key]} categories. Give the code"
        if _NUMBER.fullmatch(key) or _SHORT_DATE.fullmatch(key) or is_date(text):
            return (
                f"{shown} is no category of {self._scheme}. If Excel has turned a code into a number or a date, "
                "format the column as text and type the code again"
            )
        if self._office and not self._codes(text):
            return f"{shown} is neither a decision nor a code or a name in {self._scheme}"
        alike = [] if self._office else get_close_matches(key[:100], self._by_key, n=1)
        guess = f" Is it {self._by_key[alike[0]]}?" if alike else ""
        return f"{shown} is no category of {self._scheme}.{guess} To add it, write {word('new', 'en')}{text[:40]}"


def _key(name: str) -> str:
    return compact(name).replace("、", ",")
