"""The classification schemes, and how each cuts its categories out of a document's codes."""

from typing import NamedTuple

from .errors import BunruiError


class Scheme(NamedTuple):
    name: str
    codes: str  # the list column of `documents` that it reads
    category_pattern: str  # matches the category at the start of a code
    upper_pattern: str  # matches the upper category at the start of a category
    manual: str | None


_SUBCLASS = r"^[A-H]\d\d[A-Z]"
_GROUP = _SUBCLASS + r"\d+[/:]\d+"
_THEME = r"^\d[A-Z]\d{3}"

SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("theme", "themes", _THEME, r"^\d[A-Z]", "theme"),
        Scheme("fi-subgroup", "fi", _GROUP, _SUBCLASS, "ipc"),
        Scheme("fi", "fi", _GROUP + ".*", _SUBCLASS, "ipc"),
        Scheme("ipc-subgroup", "ipc", _GROUP, _SUBCLASS, "ipc"),
        Scheme("ipc-subclass", "ipc", _SUBCLASS, "^[A-H]", "ipc"),
        Scheme("fterm", "fterms", _THEME + r"[A-Z]{2}\d\d", _THEME, None),
    )
}


def scheme_named(name: str) -> Scheme:
    if scheme := SCHEMES.get(name.strip().lower()):
        return scheme
    raise BunruiError(f"There is no scheme called {name!r}. Choose from: {', '.join(SCHEMES)}.")
