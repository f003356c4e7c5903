"""What `suggest` is given. It alone takes text with no headings, as an abstract."""

from collections.abc import Iterator

from .headed_text import NoHeadingsError
from .headings import unwrapped
from .readers import read_records, readers_for
from .record import Found, Recorder, Reject, Row
from .sheets import Choices
from .sources import Source
from .specification import documents_in
from .table import Reading


def read_draft(source: Source, choices: Choices | None = None) -> Iterator[Row | Reject]:
    try:
        yield from read_records(source, [*readers_for(Reading(choices)), _read_any_text])
    except NoHeadingsError as error:
        yield from typed_draft(source.name, error.text)


def typed_draft(place: str, text: str) -> Iterator[Row | Reject]:
    recorder = Recorder()
    return (item for found in _drafts(place, text) for item in recorder.record(found))


def _read_any_text(source: Source) -> Iterator[Found] | None:
    if source.is_workbook or not (text := source.text()).strip():
        return None
    return iter(_drafts(source.name, text))


def _drafts(place: str, text: str) -> list[Found]:
    drafts = [found for found in documents_in(place, text) if isinstance(found, Found)]
    drafts = drafts or [Found(place, abstract=_plain(text))]
    if not drafts[0].abstract and not drafts[0].claims:
        drafts[0].abstract = _plain(text).partition("【")[0]
    return drafts


def _plain(text: str) -> str:
    return "\n".join(map(str.rstrip, unwrapped(text).split("\n")))
