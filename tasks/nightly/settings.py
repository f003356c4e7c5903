"""What a night does, as the lake's settings file says."""

import json
import re
import shutil
import tomllib
import unicodedata
from datetime import datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, available_timezones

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

from ..console import say
from ..errors import BunruiError
from ..filtering.filters import DEFAULT_RECALL
from ..ingest.columns import Named, chosen_columns
from ..ingest.encodings import decoded
from ..lake.tables import ARRAYS, TABLES, WEIGHTS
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
                if name in NightlySettings.model_fields:
                    hint = "It belongs at the top of the file, before any [heading]."
                raise ValueError(f"there is no setting {name!r}. {hint}")
        return given


class Schedule(_Section):
    at: time = time(2)
    timezone: str = "Asia/Tokyo"

    @property
    def cron(self) -> str:
        return f"{self.at.minute} {self.at.hour} * * *"

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.timezone))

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
    columns: Named = {}
    expect_every_days: Annotated[int, Field(ge=1, le=3660)] | None = None

    def path(self, root: Path) -> Path:
        return located(root, self.folder)

    @field_validator("columns")
    @classmethod
    def _known_fields(cls, given: Named) -> Named:
        try:
            chosen_columns(given, [])
        except BunruiError as error:
            raise ValueError(str(error)) from error
        return given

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
    settle_seconds: Annotated[float, Field(ge=0, le=3600)] = 10
    schedule: Schedule = Schedule()
    inbox: Annotated[list[Inbox], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)] = []

    def folders(self, root: Path) -> list[Path]:
        """The outbox first."""
        return [located(root, self.outbox), *(inbox.path(root) for inbox in self.inbox)]

    @field_validator("format")
    @classmethod
    def _known_format(cls, given: str) -> str:
        if f".{given.lstrip('.')}" not in FORMATS:
            raise ValueError(f"choose from {', '.join(suffix[1:] for suffix in FORMATS)}")
        return given.lstrip(".")


def located(root: Path, place: str) -> Path:
    return (root / Path(place).expanduser()).resolve()


def settings_for_a_night(root: Path) -> NightlySettings:
    """A first night writes the file, and makes its folders."""
    settings = read_settings(root)
    if not (path := root / FILE_NAME).exists():
        for folder in settings.folders(root):
            folder.mkdir(parents=True, exist_ok=True)
        draft = shutil.copyfile(FIRST_SETTINGS, root / f".{FILE_NAME}")
        draft.replace(path)
        folders = " and ".join(inbox.folder for inbox in settings.inbox)
        say(f"Wrote {path}, which says what a night does. For now it takes files from the lake's {folders}.")
    _refuse_misplaced_folders(root, settings)
    return settings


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


def _refuse_misplaced_folders(root: Path, settings: NightlySettings) -> None:
    outbox, *inboxes = folders = settings.folders(root)
    of_the_lake = [root / name for name in (*TABLES, ARRAYS, WEIGHTS, "snapshots", "reports", "logs")]
    for folder in folders:
        if folder == root or any(map(folder.is_relative_to, of_the_lake)):
            reason = "belongs to the lake itself. Choose a folder of your own"
        elif folder in inboxes and folder.is_relative_to(outbox):
            reason = "is an inbox in the outbox, where results would be read as input"
        elif inboxes.count(folder) > 1:
            reason = "has more than one [[inbox]]. One can list several schemes and filters"
        else:
            continue
        raise BunruiError(f"{root / FILE_NAME} needs correcting.\n{folder} {reason}.")


def _as_typed(line: re.Match[str]) -> str:
    r"""TOML would read a line break and a tab into "D:\new\tokkyo". Backslashes that are all doubled are its own."""
    setting, path = line.groups()
    return setting + json.dumps(path, ensure_ascii=False) if "\\" in path.replace("\\\\", "") else line[0]


def _mistake(error: ErrorDetails) -> str:
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in error["loc"])[2:]
    message = "it must be set" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
