"""`forget`, on invented documents. A marker is planted, and then every file of the lake is searched for it."""

import io
import json
import shutil
from functools import cache, partial
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest
from bunrui.flows.cli import main
from bunrui.flows.forget import forget
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.forgetting.erasure import LONG_AGO, erase
from bunrui.tasks.forgetting.loss import find_loss
from bunrui.tasks.forgetting.rules import OF_A_VERSION, UNTOUCHED, removals, revisions
from bunrui.tasks.forgetting.target import Target, find_target
from bunrui.tasks.ingest.forgotten import forgotten_marks, is_forgotten
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.numbering import last_version
from bunrui.tasks.lake.rewriting import revise_rows
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import Live, Snapshot, current_snapshot
from bunrui.tasks.lake.staging import frame
from bunrui.tasks.lake.tables import TABLES
from bunrui.tasks.nightly.schemes import survey_schemes
from bunrui.tasks.nightly.settings import read_settings
from bunrui.tasks.report.forgetting import preview
from samples import TRAINING, ask, record, row, write_table

MARKER = "ゼブラフィッシュ"
BRAKE = "B60T8/17"
SECRET = row(77, BRAKE, 発明の名称=f"{MARKER}のブレーキ", 要約=f"【課題】{MARKER}を守る。")
GRANT = SECRET | {"文献番号": "特許7000077", "要約": f"【課題】{MARKER}の車輪を止める。", "公知日": MARKER}


@cache
def unpacked(content):
    """With all that a Parquet file's dictionaries hold, which may be more than its rows use."""
    if not content.startswith(b"PAR1"):
        return content
    strings = [name for name, kind in pl.read_parquet_schema(content).items() if kind == pl.String]
    table = pq.ParquetFile(io.BytesIO(content), read_dictionary=strings).read()
    dictionaries = [chunk.dictionary.to_pylist() for name in strings for chunk in table[name].chunks]
    return content + str([table.to_pydict(), dictionaries]).encode()


def traces(lake, marker=MARKER):
    """The folders with a file whose name or content has the marker, apart from the user's own files."""
    files = [path for path in lake.rglob("*") if path.is_file() and not {"inbox", "outbox"} & set(path.parts)]
    contents = {path.relative_to(lake): path.name.encode() + unpacked(path.read_bytes()) for path in files}
    spellings = [marker.encode(), marker.encode("utf-32-le"), ascii(marker)[1:-1].encode()]
    return sorted({path.parts[0] for path, content in contents.items() if any(map(content.__contains__, spellings))})


def put_in_inbox(lake, settings, **tables):
    (lake / "inbox").mkdir()
    for name, rows in tables.items():
        write_table(lake / "inbox" / f"{name}.csv", rows)
    inbox = f'settle_seconds = 0\n[[inbox]]\nfolder = "inbox"\ningest = true\n{settings}'
    (lake / "nightly.toml").write_text(inbox, "utf-8")


def loss_of(lake, kind, *names):
    snapshot = current_snapshot(lake)
    with connect(snapshot) as db:
        return find_loss(db, snapshot, find_target(db, snapshot, kind, names))


@pytest.fixture(scope="module")
def _planted_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    lake = folder / "lake"

    def run(*arguments):
        assert main([*map(str, arguments), "--lake", str(lake)]) == 0

    rows = [cells | {"棚": cells["FI"][:4], "判定": int(cells["FI"] == BRAKE)} for cells in [*TRAINING, SECRET]]
    sheet = write_table(folder / "sheet.csv", rows)
    run("ingest", sheet, write_table(folder / f"{MARKER}.csv", [GRANT | {"棚": MARKER}]), "--labels", "社内=棚")
    run("rebuild", "--scheme", "fi-subgroup", "--method", "paper", "--set", "t=200")
    run("rebuild", "--scheme", "社内")
    run("classify", sheet, "--scheme", "社内", "--out", folder / "result.csv")
    run("filter", "train", "制動", sheet)
    decided = [{"scheme": "社内", "source_id": f"特開2020-{n}", "decision": "B60T", "note": ""} for n in (77, 1)]
    decided[0]["note"] = MARKER
    run("review", write_table(folder / "decided.csv", decided))
    (lake / "logs").mkdir()
    (lake / "logs" / "20990101T000000-1-bunrui-ingest.log").write_text(MARKER, "utf-8")
    (lake / ".bunrui-staging" / "finished" / "left").mkdir(parents=True)
    (lake / ".bunrui-staging" / "finished" / "left" / "part").write_text(MARKER, "utf-8")
    (lake / ".bunrui-staging" / "finished" / "left" / "receipt.json").write_text('{"sizes": {"part": 24}, "notes": 0}')
    return lake


@pytest.fixture
def planted(_planted_once, lake, capsys):
    """Imports: 1 the sheet, 2 the secret's grant, 3 the decisions. Versions: 1 of fi-subgroup, 2 of 社内."""
    capsys.readouterr()
    return Path(shutil.copytree(_planted_once, lake))


def test_every_table_has_a_rule(tmp_path):
    with connect(snapshot := Snapshot(tmp_path)) as db:
        loss = find_loss(db, snapshot, Target())
    ruled = {*removals(loss, snapshot), *revisions(loss)}
    assert sorted([*ruled, *OF_A_VERSION, *UNTOUCHED]) == sorted(TABLES)


def test_a_document_leaves_no_trace_and_only_a_person_brings_it_back(planted, bunrui):
    assert {"records", "terms", "keywords", "rejects", "imports", "decisions", "logs"} <= set(traces(planted))
    told = bunrui("forget", "document", "ＪＰ2020-77A", "--yes")
    assert "JP7000077B" in told.err
    assert "社内 needs `bunrui rebuild`" in told.out
    assert "result.csv" in told.out
    assert traces(planted) == traces(planted, "000077") == []
    assert ask(planted, "select count(*) from documents") == ask(planted, "select count(*) from judgements") == [(40,)]
    assert ask(planted, "select doc_id from stored_decisions") == [("JP2020000001A",)]
    assert "fi-subgroup needs `bunrui rebuild`" in bunrui("status", "--check").out
    assert "Several schemes" in bunrui("suggest", "電池", status=1).err

    week = [GRANT, row(78, BRAKE), SECRET | {"文献番号": "案A", "出願番号": ""}]
    put_in_inbox(planted, "schemes = []", week=week, alone=[SECRET])
    assert "passed over 3 rows of documents that were forgotten" in bunrui("nightly").out
    assert traces(planted) == []
    superseded = [planted / name for name in current_snapshot(planted).superseded]
    assert "forgotten before" in bunrui("forget", "document", "特許7000077").out
    assert {path.exists() for path in superseded} == {True}
    rebuilt = "select version, scheme, method, fixed_settings from versions where version > 2 order by 1"
    assert ask(planted, rebuilt) == [(3, "fi-subgroup", "paper", '{"t": 200}'), (4, "社内", "best", "{}")]

    assert "brings back 2 rows" in bunrui("ingest", planted / "inbox" / "week.csv").err
    assert ask(planted, "select count(*) from documents") == [(43,)]
    assert ask(planted, "select records from imports order by import_id desc limit 1") == [(2,)]
    assert "read before" in bunrui("ingest", planted / "inbox" / "week.csv").out


def test_nothing_goes_without_a_yes(planted, bunrui, monkeypatch):
    before = current_snapshot(planted).number
    assert "takes --yes" in bunrui("forget", "import", "1", status=1).err
    terminal = io.StringIO("no\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert "Type yes" in bunrui("forget", "filter", "制動", status=1).err
    with pytest.raises(BunruiError, match="set `yes`"):
        forget("scheme", ["社内"])
    with pytest.raises(BunruiError, match="has changed since"):
        forget("scheme", ["社内"], yes=True, snapshot=before - 1)
    assert current_snapshot(planted).number == before


def test_numbers_and_files_are_found_or_refused(lake):
    records = [
        record(1, doc_id="JP2020000077A", source_id="2020-077", application_id="特願2018-000077"),
        record(2, doc_id="JP7000077B", first_publication="JP2020000077A"),
        record(2, doc_id="JP2018000077A", ordinal=2),
    ]
    imports = [{"import_id": n, "name": "export.csv", "sha256": str(n)} for n in (1, 2)]
    with open_run(lake, "test", create=True) as run:
        run.write("records", frame("records", records))
        run.write("imports", frame("imports", imports))
        with run.connect() as db:
            find = partial(find_target, db, run.snapshot)
            for number in ("特開２０２０－７７号", "特許第7000077号", "7000077", "特願2018-77", "2020-077"):
                assert find("document", [number]).numbers == ["JP2020000077A", "JP7000077B", "特願2018-000077"]
            for kind, name, message in [
                ("document", "2018-000077", "several documents"),
                ("document", "特開2020-78", "no document"),
                ("import", "export.csv", "ids of those to forget: 1, 2"),
                ("import", "3", "no import"),
                ("filter", "制動", "no filter"),
            ]:
                with pytest.raises(BunruiError, match=message):
                    find(kind, [name])


def test_nothing_is_taken_for_its_namesake(lake):
    records = [
        record(1, doc_id="JP2020000001A", application_id="特願2018-000002"),  # a slip, which import 2 corrects
        record(2, doc_id="JP2020000001A", application_id="特願2018-000001"),
        record(2, doc_id="JP2020000002A", application_id="特願2018-000002", ordinal=2),
        record(1, doc_id="案A", title="電池", is_official=False, ordinal=3),
        record(2, doc_id="案A", title="車輪", is_official=False, ordinal=3),
    ]
    imports = [{"import_id": n, "name": f"{n}.csv", "path": f"elsewhere/{n}.csv", "sha256": str(n)} for n in (1, 2)]
    with open_run(lake, "test", create=True) as run:
        run.write("records", frame("records", records))
        run.write("imports", frame("imports", imports))
        run.commit()
    shown = str(preview(lake, "document", ["案A"]).report)
    assert "電池" in shown
    assert "車輪" in shown
    assert preview(lake, "import", ["1.csv"]).names == ["1"]
    write_table("1.csv", [SECRET])
    with pytest.raises(BunruiError, match="no import"):
        loss_of(lake, "import", "1.csv")

    loss = loss_of(lake, "document", "特開2020-1")
    assert loss.target.numbers == ["JP2020000001A", "特願2018-000001"]
    with open_run(lake, "forget") as run:
        erase(run, loss)
        with run.connect() as db:
            assert not is_forgotten(records[2] | {"is_official": True}, set(forgotten_marks(db)))


def test_a_wrong_import_gives_back_what_it_displaced(planted, bunrui):
    state = "select doc_id, documents::text, list((scheme, category) order by scheme, category) from documents "
    state += "join labels using (doc_id) join publications using (doc_id) group by all order by 1"
    before = ask(planted, state)
    wrong = [row(n, "H01M4/02", 発明の名称="カピバラの電極", 棚="カピバラ") for n in (1, 2, 3, 99)]
    bunrui("ingest", write_table("wrong.csv", wrong), "--labels", "社内=棚")
    bunrui("rebuild", "--scheme", "社内", "--force", "--recount")
    bunrui("classify", write_table("new.csv", [row(98, "H01M4/02")]), "--scheme", "社内")
    assert {"predictions", "catalogue", "vocabulary"} <= set(traces(planted, "カピバラ"))

    bunrui("forget", "import", shutil.move("wrong.csv", "renamed.csv"), "5", "--yes")
    assert traces(planted, "カピバラ") == []
    assert ask(planted, state) == before
    snapshot = current_snapshot(planted)
    assert (list(snapshot.live), snapshot.unbuilt) == (["fi-subgroup"], {"社内": 3})
    assert "version 2" in bunrui("rollback", "--scheme", "社内").out.lower()
    bunrui("ingest", "new.csv")
    assert ask(planted, "select import_id from imports order by 1") == [(1,), (2,), (3,), (6,)]


def test_what_was_held_taught_no_version(planted):
    with open_run(planted, "test") as run:
        sheet = pl.read_parquet(run.snapshot.paths("records")[0]).filter(import_id=1)
        run.write("records", sheet.with_columns(import_id=3, fi=pl.col("fi").reverse()))
        run.write("holds", frame("holds", [{"run_id": "r", "scheme": "fi-subgroup", "import_id": 3}]))
        revise_rows(run, "versions", pl.col("version") == 1, pl.lit(3).alias("last_import_id"))
        run.commit()
    assert loss_of(planted, "import", "3").versions.is_empty()
    assert loss_of(planted, "import", "2").versions["version"].to_list() == [1, 2]


def test_a_scheme_and_a_filter_go_and_their_documents_stay(planted, bunrui):
    bunrui("forget", "scheme", "社内", "--yes")
    assert traces(planted, "社内") == ["snapshots"]  # in the names of the reports that went
    bunrui("forget", "filter", "制動", "--yes")
    assert ask(planted, "select count(*) from documents") == [(42,)]
    assert ask(planted, "select count(*) from stored_judgements") == ask(planted, "select count(*) from filters")
    assert traces(planted, "社内") == []
    assert not any([*loss_of(planted, "scheme", "社内").target, *loss_of(planted, "filter", "制動").target])
    assert ask(planted, "select scheme from versions") == [("fi-subgroup",)]

    with open_run(planted, "forget") as run:
        erase(run, loss_of(planted, "scheme", "FI-subgroup"))
        run.commit()
    put_in_inbox(planted, 'labels = { "社内" = "棚" }', week=[row(78, BRAKE, 棚="B60T")])
    assert "社内 was forgotten" in bunrui("nightly").out
    with open_run(planted, "test") as run:
        (planted / "nightly.toml").write_text('[[inbox]]\nfolder = "inbox"')
        assert survey_schemes(run, read_settings(planted)).due == []
    assert (
        ask(planted, "select count(*) from stored_label_cells")
        == ask(planted, "select count(*) from versions")
        == [(0,)]
    )
    with connect(current_snapshot(planted)) as db:
        assert last_version(db) == 2


def test_transformers_go_and_the_next_run_finishes_after_a_kill(planted):
    with open_run(planted, "test") as run:
        encoders = {key: run.staging.write_weights(key.encode()) for key in ("特願2018-000077", "特願2018-000001")}
        run.add(encoders.values())
        rows = [{"scheme": "fi", "applications": [key], "file": path.name} for key, path in encoders.items()]
        run.write("encoders", frame("encoders", rows))
        for name, encoder in zip(("from its encoder", "from another"), encoders.values(), strict=True):
            header = json.dumps({"__metadata__": {"encoder": encoder.name}}).encode()
            run.snapshot.filters[name] = live = Live(1)
            run.add([file := run.staging.write_weights(len(header).to_bytes(8, "little") + header)], to=live)
        secret = ask(planted, "select text_id from documents where doc_id = 'JP7000077B'")[0][0]
        readings = [{"classifier": file.name, "text_id": secret, "keywords": [MARKER]}, {"classifier": file.name}]
        run.write("readings", frame("readings", readings))
        run.commit()

    loss = loss_of(planted, "document", "特願2018-77")
    with open_run(planted, "forget") as run:
        erase(run, loss)
        run.commit(LONG_AGO)
    assert traces(planted)
    with open_run(planted, "any"):
        assert traces(planted) == traces(planted, "000077") == []
    assert sorted(current_snapshot(planted).filters) == ["from another", "制動"]
    assert len(list(planted.glob("weights/*"))) == 2
    assert ask(planted, "select count(*) from stored_readings") == [(1,)]
