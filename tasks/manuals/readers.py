"""Which reader takes a scheme's manual."""

from ..errors import BunruiError
from ..ingest.imports import Purpose
from ..schemes import SCHEMES, scheme_named
from .ipc import read_ipc
from .themes import read_themes

READERS = {"theme": read_themes, "ipc": read_ipc}


def manual_purpose(scheme: str) -> Purpose:
    """`scheme` may also be a manual's own name, since one manual serves several schemes."""
    manual = scheme.lower() if scheme.lower() in READERS else scheme_named(scheme).manual
    if manual is None:
        others = ", ".join(name for name, other in SCHEMES.items() if other.manual)
        raise BunruiError(f"{scheme} is learned from documents alone. These schemes take a manual: {others}.")
    name = f"{manual} manual"
    return Purpose(name, "manual_entries", READERS[manual], {"manual": manual}, satisfied_by=(name,))
