"""What a night does, as the lake's settings file says."""

import json
import re
import tomllib
import unicodedata
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..errors import BunruiError
from ..filtering.filters import DEFAULT_RECALL
from ..ingest.encodings import decoded
from ..report.files import FORMATS
from ..report.language import Language
from ..scoring.proposals import MOST_PROPOSALS

FILE_NAME = "nightly.toml"
FIRST_SETTINGS = Path(__file__).with_name("first_settings.toml")

_QUOTED_PATH = re.compile(r'^(\s*(?:folder|outbox)\s*=\s*)"([^"\n]*)"', re.MULTILINE)
_LINE_NUMBER = re.compile(r"at line (\d+)")


def _plain(value: object) -> object:
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[list[Name], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
# Forward slashes work everywhere, so that a lake can move between systems.
Place = Annotated[Name, AfterValidator(lambda path: Path(path.replace("\\", "/")).as_posix())]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_names(cls, given: Any) -> Any:  # noqa: ANN401 - whatever the file holds
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                meant = get_close_matches(name.lower(), cls.model_fields, n=1)
                hint = f"Did you mean {meant[0]}?" if meant else f"Here it takes: {', '.join(cls.model_fields)}."
                raise ValueError(f"there is no setting {name!r}. {hint}")
        return given


class Schedule(_Section):
    at: time = time(2)
    timezone: str = "Asia/Tokyo"

    @property
    def cron(self) -> str:
        return f"{self.at.minute} {self.at.hour} * * *"

    @field_validator("at", mode="before")
    @classmethod
    def _time_of_day(cls, given: object) -> object:
        if not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d(:00)?", spelled := str(_plain(given))):
            raise ValueError('give a time of day, such as "02:00"')
        return time(*map(int, spelled.split(":")))  # pyright: ignore[reportArgumentType]

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, given: str) -> str:
        if not (zone := {name.lower(): name for name in available_timezones()}.get(given.strip().lower())):
            raise ValueError(f'{given!r} is no time zone. Name one such as "Asia/Tokyo" or "UTC"')
        return zone


class Inbox(_Section):
    folder: Place
    schemes: Names | None = None  # None is all that are in use
    top: Annotated[int, Field(ge=1, le=MOST_PROPOSALS)] | None = None
    precision: Annotated[float, Field(gt=0, lt=1)] | None = None
    filters: Names = []
    recall: Annotated[float, Field(gt=0, le=1)] = DEFAULT_RECALL
    ingest: bool = False
    labels: dict[Name, Names] = {}
    columns: dict[Name, list[str] | str] = {}
    expect_every_days: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.labels and not self.ingest:
            raise ValueError("labels are learned only from a folder that is ingested. Add ingest = true")
        if self.schemes == [] and not self.filters and not self.ingest:
            raise ValueError("it has no scheme and no filter, and is not ingested")
        return self


class NightlySettings(_Section):
    outbox: Place = "outbox"
    format: Annotated[str, BeforeValidator(_plain)] = "xlsx"
    language: Annotated[Language, BeforeValidator(_plain)] | None = None
    schedule: Schedule = Schedule()
    inbox: Annotated[list[Inbox], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)] = []

    @field_validator("format")
    @classmethod
    def _known_format(cls, given: str) -> str:
        if f".{given.lstrip('.')}" not in FORMATS:
            raise ValueError(f"choose from {', '.join(suffix[1:] for suffix in FORMATS)}")
        return given.lstrip(".")


def read_settings(root: Path) -> NightlySettings:
    """Those that a first night would write, where the lake has none."""
    path = root / FILE_NAME
    if not path.exists():
        path = FIRST_SETTINGS
    if (data := path.read_bytes()).strip() and not decoded(data):
        raise BunruiError(f"{path} is not text. Save it as UTF-8.")
    text = _QUOTED_PATH.sub(_as_typed, decoded(data).removeprefix("\ufeff"))
    try:
        return NightlySettings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        line = text.split("\n")[int(number[1]) - 1] if (number := _LINE_NUMBER.search(str(error))) else ""
        raise BunruiError(
            f'{path} cannot be read: {error}. Put text, and a Japanese name before =, in plain "quotes".\n{line}'
        ) from error
    except ValidationError as error:
        raise BunruiError("\n".join([f"{path} needs correcting.", *map(_mistake, error.errors())])) from error


def _as_typed(line: re.Match[str]) -> str:
    r"""TOML would read a line break and a tab into "D:\new\tokkyo". Backslashes that are all doubled are its own."""
    setting, path = line.groups()
    return setting + json.dumps(path, ensure_ascii=False) if "\\" in path.replace("\\\\", "") else line[0]


def _mistake(error: ErrorDetails) -> str:
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in error["loc"])[2:]
    message = "it must be set" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
