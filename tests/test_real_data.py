"""Real gazettes, exports and manuals, found through BUNRUI_REAL_DATA."""

import polars as pl
import pytest
from bunrui.flows.evaluate import evaluate
from bunrui.flows.ingest import ingest
from bunrui.flows.manual import manual
from bunrui.tasks.ingest.imports import read_file
from bunrui.tasks.ingest.judgements import Known, read_judgements
from bunrui.tasks.ingest.readers import read_records
from bunrui.tasks.ingest.record import Reject
from samples import ask


@pytest.fixture(scope="module")
def gazettes(real_data, tmp_path_factory):
    lake = tmp_path_factory.mktemp("gazettes")
    ingest([real_data / "gazettes" / folder for folder in ("xml-st36", "xml-st96", "not-a-gazette")], lake)
    return lake


def test_every_xml_gazette_is_read_and_the_web_page_is_not(gazettes, real_data):
    folders = {path.name for path in (real_data / "gazettes").glob("xml-*/*")}
    assert len(folders) == 161
    assert {doc_id for (doc_id,) in ask(gazettes, "select doc_id from documents")} == folders
    assert ask(gazettes, "select reason from rejects") == [("it is a web page, not a gazette: '502 Proxy Error'",)]


def test_every_gazette_has_its_fields(gazettes):
    incomplete = "title is null or published is null or application_id is null or claims = [] or fi = [] or ipc = []"
    assert ask(gazettes, f"select doc_id from documents where {incomplete}") == []
    assert ask(gazettes, "select doc_id from documents where claims::text ilike '%.tif%'") == []
    assert ask(gazettes, "select len(claims) from documents where doc_id = 'JP2018084845A'") == [(13,)]


def test_the_rules_find_their_patterns(gazettes):
    meeting = "select count(distinct doc_id) from terms where rules & {} > 0"
    [(ending,)], [(feature,)], [(topic,)] = (ask(gazettes, meeting.format(bits)) for bits in (3, 4, 32))
    assert ending >= 150
    assert feature >= 85
    assert topic >= 140


def test_every_export_is_read(real_data, lake):
    imported = ingest([real_data / "jplatpat"], lake)
    assert (imported.records, imported.rejects) == (7405, [])
    assert ask(lake, "select count(*) from documents where regexp_matches(abstract, '<BR>|【選択図】|^null$')") == [
        (0,)
    ]


def test_each_method_beats_the_simpler(real_data, lake):
    ingest([real_data / "jplatpat" / "robots"], lake)
    accuracy = pl.concat([evaluate(method=method).accuracy for method in ("paper", "best")], how="diagonal_relaxed")
    figures = dict(accuracy.filter(level="detailed", metric="map").select("ranker", "value").rows())
    assert figures["best"] > figures["paper"] + 0.02 > figures["baseline"] + 0.07
    assert accuracy.filter(metric="calibration_error")["value"].item() < 0.05


@pytest.mark.parametrize(
    ("scheme", "name", "records", "successions"),
    [
        ("theme", "theme-codes-2018.xls", 3323, (781, 781)),
        ("theme", "theme-codes-saved-from-excel.csv", 3381, (832, 818)),
        ("ipc", "ipc-2018.zip", 74696, (0, 0)),
    ],
)
def test_the_manuals_are_read_as_they_are(real_data, lake, scheme, name, records, successions):
    imported = manual(scheme, [real_data / "manuals" / name], lake)
    assert (imported.records, imported.rejects) == (records, [])
    assert ask(lake, "select count(*), count(*) filter (successors != []) from successions") == [successions]


def real_table(real_data, name):
    items = list(read_file(real_data / name, read_records))
    return [item for item in items if not isinstance(item, Reject)], [i.reason for i in items if isinstance(i, Reject)]


def test_every_other_table_is_read_or_refused_with_the_cause(real_data):
    tables = {path.stem: real_table(real_data, path) for path in (real_data / "tables").iterdir()}
    assert {name: (len(records), len(reasons)) for name, (records, reasons) in tables.items()} == {
        "commercial-no-text": (0, 1),
        "google-patents": (4264, 0),
        "home-made-columns": (2320, 7),
        "screen-list-2018": (1981, 0),
    }
    assert tables["commercial-no-text"][1][0].startswith("the table has no text column")
    assert set(tables["home-made-columns"][1]) == {"it has neither a number nor any text"}
    google, home_made, screen = (tables[name][0] for name in sorted(tables)[1:])
    assert sum(record["is_official"] for record in google if record["source_id"].startswith("JP")) == 1172
    assert len({record["doc_id"] for record in home_made}) == len({record["application_id"] for record in home_made})
    assert [name for record in home_made for name in record["applicants"] or [] if "弁理士" in name] == []
    assert sum("fi" in record["partial_lists"] for record in screen) == 942
    assert all(record["filed"] < record["published"] for record in screen)


def test_the_english_judgements_are_read(real_data):
    judgements = read_judgements(sorted((real_data / "relevance").iterdir()), None, [], Known("電池", {}, None))
    assert (judgements.headings, len(judgements.rows)) == (["label"], 3942)
    assert sum("abstract" not in judged.record for judged in judgements.rows) == 393
