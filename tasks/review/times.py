"""When a decision was made. Times are UTC with no zone attached, as everywhere in the lake."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ..errors import UnreadableError
from ..ingest.dates import parse_date
from ..ingest.sources import Source
from ..ingest.spelling import narrow

_CLOCKS_DIFFER_BY = timedelta(hours=1)
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?: *([AP])M)?")


class Saving(NamedTuple):
    """All that a file tells of the rows that name no reviewer or time."""

    author: str | None
    saved: datetime


def last_saving(source: Source, path: Path) -> Saving:
    """A workbook's own record survives copying and mailing, unlike the time of the file."""
    properties = _properties(source)
    saved = _in_utc(datetime.fromtimestamp(path.stat().st_mtime, UTC))
    with suppress(UnreadableError):
        saved = parse_time(properties.get("modified", ""))
    return Saving(properties.get("lastModifiedBy"), min(saved, _in_utc(datetime.now(UTC))))


def parse_time(text: str) -> datetime:
    """One without a zone is local."""
    try:
        parsed = _in_utc(_as_typed(narrow(text)))
    except (ValueError, OverflowError, OSError) as error:
        raise UnreadableError(f"{text[:40]!r} is not a time") from error
    if parsed > _in_utc(datetime.now(UTC)) + _CLOCKS_DIFFER_BY:
        raise UnreadableError(f"{text[:40]!r} is in the future, where no later decision could replace it")
    return parsed


def _as_typed(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    clock = _TIME_OF_DAY.search(text)
    hour, minute, second, half = clock.groups("0") if clock else "0000"
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "P")
    return datetime.combine(parse_date(text), time(hours, int(minute), int(second)))


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)


def _properties(source: Source) -> dict[str, str]:
    with suppress(etree.XMLSyntaxError):
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(source.part("docProps/core.xml"), parser)
        return {etree.QName(item).localname: text for item in root.iter("{*}*") if (text := (item.text or "").strip())}
    return {}
