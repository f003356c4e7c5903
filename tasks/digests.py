"""Stable names for content, so that a text is analysed once and a file is known again."""

import hashlib
from functools import cache
from pathlib import Path


def digest(field: str, text: str) -> int:
    """64 bits, signed to fit a BIGINT. The field is mixed in because the rules treat each field differently."""
    return int.from_bytes(hashlib.sha1(f"{field}:{text}".encode(), usedforsecurity=False).digest()[:8], signed=True)


def file_digest(path: Path) -> str | None:
    """None for a file that cannot be opened, which whoever reads it will report."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@cache
def code_digest() -> str:
    """Of bunrui's logic. Cached, so that a process that has outlived an upgrade owns up to the code it runs."""
    code, tasks = hashlib.sha256(), Path(__file__).parent
    for path in sorted([*tasks.rglob("*.py"), *tasks.with_name("sql").rglob("*.sql")]):
        code.update(path.read_bytes())
    return code.hexdigest()[:12]
