"""Invented documents, and helpers that several test files use."""

import csv
import io
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from bunrui.sql import model
from bunrui.tasks.demo.inventor import Inventor
from bunrui.tasks.ingest.readers import read_records
from bunrui.tasks.ingest.record import Reject
from bunrui.tasks.ingest.sources import Source
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.snapshot import Snapshot, current_snapshot

SUBJECTS = {
    "H01M4/02": ("電池の電極", "正極に活物質を塗布する。"),
    "H01M8/10": ("燃料電池", "電解質膜に水素を供給する。"),
    "B60T8/17": ("車両のブレーキ", "車輪の制動力を調整する。"),
    "G06F16/33": ("文書の検索", "索引から文書を検索する。"),
}


class Outcome(NamedTuple):
    out: str
    err: str


def row(serial, code, **changes):
    title, solution = SUBJECTS[code]
    return {
        "文献番号": f"特開2020-{serial:06}",
        "出願番号": f"特願2018-{serial:06}",
        "公知日": f"{date(2020, 1, 1) + timedelta(serial):%Y/%m/%d}",
        "発明の名称": title,
        "FI": code,
        "要約": f"【課題】性能を高める。【解決手段】{solution}",
    } | changes


TRAINING = [row(serial, code) for serial, code in enumerate([*SUBJECTS] * 10, 1)]

_inventor = Inventor(seed=3)
INVENTED = [_inventor.gazette(serial) for serial in range(1, 601)]  # harder to place than TRAINING
INVENTED_MANUAL = _inventor.manual()


def table_text(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for cells in rows for name in cells}), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_table(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123 - takes a name or a path
        file.write(table_text(rows))
    return path


def read_results(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def read(content):
    """The records and the rejects in a file's content."""
    items = list(read_records(Source("file", content.encode() if isinstance(content, str) else content)))
    return [item for item in items if not isinstance(item, Reject)], [i for i in items if isinstance(i, Reject)]


def ask(lake, sql):
    with connect(current_snapshot(lake)) as db:
        return db.execute(sql).fetchall()


def record(import_id=1, **fields):
    flags = {"is_ingested": True, "is_official": True, "is_gazette": False}
    return {"doc_id": "A", "import_id": import_id, "ordinal": 1} | flags | fields


def entry(manual, code, import_id=1, **fields):
    defaults = {"ordinal": 1, "ancestors": [], "coverage": [], "is_retired": False, "successors": []}
    return {"manual": manual, "code": code, "import_id": import_id} | defaults | fields


def cells(import_id, **names):
    """One sheet's label cells in the scheme `own`, by document."""
    key = {"import_id": import_id, "scheme": "own", "is_ingested": True}
    return [key | {"doc_id": doc_id, "names": list(cell)} for doc_id, cell in names.items()]


def run_model(name, parameters=None, **tables):
    """Runs a SQL model on tables given as (columns, rows). The lake's other views are there, and empty."""
    with connect(Snapshot(Path())) as db:
        for table, (columns, rows) in tables.items():
            db.execute(f"drop view if exists {table}")
            db.execute(f"create table {table} ({columns})")
            for values in rows:
                db.execute(f"insert into {table} values ({', '.join('?' * len(values))})", values)
        return db.execute(model(name), parameters).fetchall()


def st36(number="2020028455", kind="A", bibliography="", body=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE jp-official-gazette PUBLIC "-//JPO//DTD PUBLISHED PATENT/UTILITY MODEL APPLICATION 1.0//EN" "gat-a.dtd">
<jp-official-gazette kind-of-st16="{kind}" xmlns:jp="http://www.jpo.go.jp"><bibliographic-data>
<publication-reference><document-id><doc-number>{number}</doc-number><date>20200227</date></document-id>
</publication-reference>
<application-reference><document-id><doc-number>2018156001</doc-number><date>20180823</date></document-id>
</application-reference>
<invention-title>電池の電極</invention-title>{bibliography}</bibliographic-data>{body}</jp-official-gazette>"""


def st36_claims(*claims):
    return "<claims>" + "".join(f"<claim><claim-text>{claim}</claim-text></claim>" for claim in claims) + "</claims>"
