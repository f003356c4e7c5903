"""The settings file, as people type and save it."""

import re
from pathlib import Path

import pytest
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.nightly.settings import (
    FIRST_SETTINGS,
    Inbox,
    NightlySettings,
    Schedule,
    read_settings,
    settings_for_a_night,
)
from test_docs import examples, page


def settings_of(text, encoding="utf-8"):
    Path("nightly.toml").write_text(text, encoding, newline="\r\n")
    return settings_for_a_night(Path.cwd())


def test_the_first_night_writes_what_applies_without_a_file(tmp_path):
    unwritten = read_settings(tmp_path)
    assert (unwritten.schedule.cron, unwritten.schedule.timezone) == ("0 2 * * *", "Asia/Tokyo")
    assert not list(tmp_path.iterdir())
    assert settings_for_a_night(tmp_path) == unwritten == read_settings(tmp_path)
    made = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*"))
    assert made == ["inbox", "inbox/classify", "inbox/learn", "nightly.toml", "outbox"]


def test_the_commented_settings_and_the_docs_example_are_valid():
    uncommented = re.sub(r"(?m)^# (?=\w+ = )", "", FIRST_SETTINGS.read_text("utf-8"))
    assert settings_of(uncommented).inbox[1].labels == {"社内分類": ["分類"]}
    [example] = examples("nights", "toml")
    assert len(settings_of(example).inbox) == 2
    names = [name for section in (NightlySettings, Schedule, Inbox) for name in section.model_fields]
    assert [name for name in names if not re.search(rf"[`\[.]{name}[`\]]", page("nights"))] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_as_notepad_saves_it(encoding):
    text = 'format = ".CSV"\nlanguage = "JA"\n[schedule]\nat = "３:３０"\ntimezone = "utc"\n'
    settings = settings_of(f'{text}[inbox]\nfolder = "受信箱"\nfilters = "電池"\n', encoding)
    assert (settings.format, settings.language, settings.schedule.cron) == ("csv", "ja", "30 3 * * *")
    assert (settings.schedule.timezone, settings.inbox) == ("UTC", [Inbox(folder="受信箱", filters=["電池"])])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"D:\new\tokkyo"', "D:/new/tokkyo"),
        (r'"C:\Users\佐藤\inbox\"  # a comment', "C:/Users/佐藤/inbox"),
        (r'"C:\\Users\\inbox"', "C:/Users/inbox"),
        (r'"\\nas\tokkyo"', "//nas/tokkyo"),
        (r"'\\nas\tokkyo'", "//nas/tokkyo"),
        (r'".\inbox\weekly"', "inbox/weekly"),
    ],
)
def test_windows_paths(typed, meant):
    assert settings_of(f"[[inbox]]\nfolder = {typed}").inbox[0].folder == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[inbox]]\nfolder = "a"\n[[inbox]]\nfolder = "b"\nscheme = "x"', "inbox 2: .*'scheme'. Did you mean schemes"),
        ('[[inbox]]\nfolder = "a"\nformat = "csv"', "inbox 1: .*'format'.* It belongs at the top"),
        ("[[inbox]]\ningest = true", "inbox 1, folder: it must be set"),
        ('[[inbox]]\nfolder = "a"\nrecall = 95', "inbox 1, recall: .*less than or equal to 1"),
        ('[[inbox]]\nfolder = "a"\nlabels = { own = "c" }', "Add ingest = true"),
        ('[[inbox]]\nfolder = "a"\nschemes = []', "no scheme and no filter"),
        ('[[inbox]]\nfolder = "a"\ncolumns = { tilte = "c" }', "'tilte' is no field"),
        ("[[inbox]]\nfolder = “a”", "(?s)line 2.*folder = “a”"),
        ('format = "pdf"', "format: choose from .*xlsx"),
        ('[schedule]\nat = "25:00"', "schedule, at: give a time"),
        ('[schedule]\ntimezone = "JST"', "'JST' is no time zone"),
        ('[[inbox]]\nfolder = "outbox/back"', "results would be read as input"),
        ('[[inbox]]\nfolder = "."', "belongs to the lake"),
        ('outbox = "reports"', "belongs to the lake"),
        ('[[inbox]]\nfolder = "a"\n[[inbox]]\nfolder = "b/../a"', "more than one"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(BunruiError, match=message):
        settings_of(text)
