"""Which reader takes a scheme's manual."""

from functools import partial

from ..errors import BunruiError
from ..ingest.imports import Purpose
from ..ingest.record import Row
from ..lake.run import Run
from ..lake.schemes import label_columns_of, matching, own_scheme_named, own_schemes
from ..schemes import MANUALS, SCHEMES
from .ipc import read_ipc
from .own import read_own_manual
from .themes import read_themes

READERS = {"theme": read_themes, "ipc": read_ipc}


def manual_named(run: Run, scheme: str) -> str:
    """`scheme` may also be a manual's own name, since one manual serves several schemes."""
    if manual := matching(scheme, MANUALS):
        return manual
    if office := matching(scheme, SCHEMES):
        if manual := SCHEMES[office].manual:
            return manual
        others = ", ".join(name for name, other in SCHEMES.items() if other.manual)
        raise BunruiError(f"{office} is learned from documents alone. These office schemes take a manual: {others}.")
    with run.connect() as db:
        return own_scheme_named(scheme, own_schemes(db))


def manual_purpose(run: Run, manual: str) -> Purpose:
    with run.connect() as db:
        read = READERS.get(manual) or partial(
            read_own_manual, scheme=manual, label_columns=label_columns_of(db, manual)
        )
    name = f"{manual} manual"
    return Purpose(name, read, partial(_stored_rows, manual=manual), (name,), is_revisable=True)


def _stored_rows(entry: Row, manual: str) -> list[tuple[str, Row]]:
    return [("manual_entries", entry | {"manual": manual})]
