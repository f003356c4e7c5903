"""What a file was like when it was published, so that damage can be told and named."""

import zlib
from pathlib import Path
from typing import NamedTuple

_BYTES_AT_ONCE = 1 << 20


class Seal(NamedTuple):
    size: int
    crc32: int  # against accidents, at several times the speed of a cryptographic digest

    @classmethod
    def of(cls, path: Path) -> "Seal":
        size = crc32 = 0
        with path.open("rb") as file:
            while chunk := file.read(_BYTES_AT_ONCE):
                size, crc32 = size + len(chunk), zlib.crc32(chunk, crc32)
        return cls(size, crc32)

    def harm_to(self, path: Path, *, by_size_alone: bool = False) -> str | None:
        """What has become of the file, if anything."""
        try:
            size = path.stat().st_size
            if size != self.size:
                return "truncated" if size < self.size else "altered"
            return None if by_size_alone or Seal.of(path) == self else "altered"
        except FileNotFoundError:
            return "missing"
        except OSError as error:
            return f"unreadable ({error.strerror})"
