"""Everything that the stored analysis depends on besides the text."""

import hashlib
from codecs import BOM_UTF8
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from ..errors import BunruiError
from ..ingest.encodings import decoded

# Raise this with any change that gives some text other terms, rules or weights. Lakes then analyse again.
RULES_EDITION = 2

STOP_WORDS_FILE = "stopwords.txt"
USER_DICTIONARY_FILE = "user.dic"
MAX_STOP_WORD_CHARACTERS = 50


class Configuration(NamedTuple):
    stop_words: list[str]
    user_dictionary: Path | None

    @classmethod
    def of(cls, lake: Path) -> "Configuration":
        words = _words(Path(__file__).with_name(STOP_WORDS_FILE).read_text("utf-8"))
        if (own := lake / STOP_WORDS_FILE).is_file():
            words |= _own_words(own)
        dictionary = lake / USER_DICTIONARY_FILE
        return cls(sorted(words), dictionary if dictionary.is_file() else None)

    def fingerprint(self) -> str:
        parts = {
            "rules": RULES_EDITION,
            "sudachipy": version("sudachipy"),
            "sudachidict-core": version("sudachidict-core"),
            "stop-words": _short_hash("\n".join(self.stop_words).encode()),
            "user-dictionary": _short_hash(self.user_dictionary.read_bytes()) if self.user_dictionary else "none",
        }
        return " ".join(f"{name}={value}" for name, value in parts.items())


def _words(text: str) -> set[str]:
    lines = (line.partition("#")[0] for line in text.splitlines())
    return {word for line in lines for word in line.translate(str.maketrans(',、，;"', "     ")).split()}


def _own_words(path: Path) -> set[str]:
    data = path.read_bytes()
    text = decoded(data)
    if data.removeprefix(BOM_UTF8) and not text:
        raise BunruiError(f"{path} is not text. Save it as UTF-8.")
    words = _words(text)
    if any(len(word) > MAX_STOP_WORD_CHARACTERS for word in words):
        raise BunruiError(f"{path} has a stop word longer than the limit of {MAX_STOP_WORD_CHARACTERS} characters.")
    return words


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
