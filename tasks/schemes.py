"""The patent office's schemes, and how each cuts its categories out of a document's codes."""

from typing import NamedTuple

NONE_OF_THESE = "対象外"  # in a scheme of the user's own, the category of a document that belongs to no other


class Scheme(NamedTuple):
    name: str
    codes: str  # the list column of `documents` that it reads
    category_pattern: str  # matches the category at the start of a code
    upper_pattern: str  # matches the upper category at the start of a category
    manual: str | None


_SUBCLASS = r"^[A-H]\d\d[A-Z]"
_GROUP = _SUBCLASS + r"\d+[/:]\d+"
_THEME = r"^\d[A-Z]\d{3}"
# The office's groups below the upper level: an IPC main group (B60W30), and an F-term's viewpoint (5B075ND).
BRANCH_PATTERN = rf"{_SUBCLASS}\d+|{_THEME}[A-Z]{{2}}"
# A code's beginnings, from B60W30/09@A and 5B075ND03 up to B60W and 5B075.
CODE_DEPTHS = (".+", _GROUP, BRANCH_PATTERN, f"{_SUBCLASS}|{_THEME}")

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
MANUALS = {scheme.manual for scheme in SCHEMES.values() if scheme.manual}
