"""Pages and sheets are in Japanese or English. Their words stand side by side, in one file for each."""

import locale
import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from ..errors import BunruiError

Language = Literal["ja", "en"]


def chosen_language(named: str | None = None) -> Language:
    """The one named, or else $BUNRUI_LANGUAGE, or else Japanese where the system is."""
    match (named or os.getenv("BUNRUI_LANGUAGE") or "").lower():
        case "ja":
            return "ja"
        case "en":
            return "en"
        case "":
            return "ja" if (locale.getlocale()[0] or "").lower().startswith("ja") else "en"
        case other:
            raise BunruiError(f"The language must be ja or en, not {other}.")


@cache
def words(subject: str, language: Language) -> dict[str, str]:
    """From words/SUBJECT.toml, whose lines read `key = { en = "…", ja = "…" }`."""
    catalogue = tomllib.loads((Path(__file__).parent / "words" / f"{subject}.toml").read_text("utf-8"))
    return {key: spellings[language] for key, spellings in catalogue.items()}
