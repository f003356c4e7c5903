"""The method has nothing to tune. Its parts can be switched off, to see what each is worth."""

from ..errors import BunruiError
from ..knowledge.versions import FREE, Setting, Settings

OFF = "off"

_CONTEXT_PARTS = ("recency", "applicant")
PARTS = (*_CONTEXT_PARTS, "regression", "pieces", "associations", "hierarchy")
BLEND_PARTS = ("applicant", "regression", "associations", "hierarchy")  # which only the blend leaves out

VARIANTS: dict[str, Settings] = {
    "text alone: no recency, no applicant": dict.fromkeys(_CONTEXT_PARTS, OFF),
    **{f"without {part}": {part: OFF} for part in PARTS},
}


def parse_setting(name: str, text: str) -> Setting:
    if name not in PARTS or text not in (OFF, FREE):
        raise BunruiError(
            f"The best method has no setting {name}={text}. It only takes PART={OFF} or PART={FREE}, "
            f"for {', '.join(PARTS)}. The 1998 method's settings need --method paper."
        )
    return text


def parts_left_out(fixed: Settings) -> set[str]:
    return {part for part in PARTS if fixed.get(part) == OFF}
