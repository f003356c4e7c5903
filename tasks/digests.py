"""Stable names for text, so that it is analysed once however many documents have it."""

from hashlib import sha1


def digest(field: str, text: str) -> int:
    """64 bits, signed to fit a BIGINT. The field is mixed in because the rules treat each field differently."""
    return int.from_bytes(sha1(f"{field}:{text}".encode(), usedforsecurity=False).digest()[:8], signed=True)
