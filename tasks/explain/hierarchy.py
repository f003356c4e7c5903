"""A scheme's categories, with their names and their places."""

from collections import defaultdict
from typing import NamedTuple

from ...sql import model, over
from ..knowledge.versions import Version
from ..lake.views import Database

_ONE_SCHEME = "from main.schemes where scheme = $scheme"
# Stands in for the labels, which would all have to be worked out.
_CATALOGUED = "select $scheme as scheme, category from stored_catalogue where version = $version and level = 'detailed'"


class Category(NamedTuple):
    code: str
    name: str | None
    parent: str | None
    is_heading: bool  # it stands for those under it, and is never assigned
    is_retired: bool


class Hierarchy:
    def __init__(self, db: Database, version: Version) -> None:
        self.scheme = version.scheme
        steps = {"schemes": _ONE_SCHEME, "labels": _CATALOGUED, "categories": model("views/categories")}
        query = over("select category, title, parent, level = 'upper', is_retired from categories order by 1", **steps)
        rows = db.execute(query, {"scheme": version.scheme, "version": version.version}).fetchall()
        self.categories = {row[0]: Category._make(row) for row in rows}
        self._children: dict[str | None, list[Category]] = defaultdict(list)
        for category in self.categories.values():
            if not category.is_retired:
                self._children[category.parent].append(category)

    def ancestors(self, category: Category) -> list[Category]:
        """From the topmost down."""
        line = [category]
        while (parent := self.categories.get(line[0].parent or "")) and parent not in line:
            line.insert(0, parent)
        return line[:-1]

    def children(self, category: Category) -> list[Category]:
        return self._children[category.code]

    def members(self, category: Category) -> list[str]:
        """The categories whose examples are this one's: itself, and for a heading all that are under it."""
        found, waiting = {category.code}, [category] if category.is_heading else []
        while waiting:
            children = [child for child in self.children(waiting.pop()) if child.code not in found]
            found.update(child.code for child in children)
            waiting += children
        return sorted(found)
