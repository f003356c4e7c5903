"""The demo's lake, and the sample files in it."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..errors import BunruiError
from ..lake.snapshot import lake_root, latest_number
from .inventor import Inventor

GAZETTES = 800
BATCH = 100
JUDGED = 120
TOPIC, TOPIC_THEMES = "電池", "0A"


class DemoFiles(NamedTuple):
    lake: Path
    manual: Path
    gazettes: Path
    batch: Path
    judgements: Path
    reading: Path
    page: Path


def prepare_demo(lake: Path | None) -> DemoFiles:
    root = lake_root(lake or "demo_lake")
    folder = root / "invented-sample"
    if latest_number(root) and not folder.is_dir():
        raise BunruiError(
            f"{root} is a lake in use, and the demo would put invented gazettes in it. Name a new folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    tables = (folder / f"{name}.csv" for name in DemoFiles._fields[1:-1])
    files = DemoFiles(root, *tables, page=folder / "review.html")

    inventor = Inventor(seed=1998)
    gazettes = [inventor.gazette(serial) for serial in range(1, GAZETTES + BATCH + 1)]
    # Real exports have such rows, and the report should show what becomes of them.
    gazettes[-1] |= dict.fromkeys(["発明の名称", "技術分野", "要約", "請求の範囲"], "")
    contents = {files.manual: inventor.manual(), files.gazettes: gazettes[:GAZETTES], files.batch: gazettes[GAZETTES:]}
    contents[files.judgements] = [
        {"文献番号": row["文献番号"], "判定": "必要" if TOPIC_THEMES in row["テーマコード"] else "ノイズ"}
        for row in gazettes[:JUDGED]
    ]
    for path, rows in contents.items():
        pl.DataFrame(rows).write_csv(path, include_bom=True)
    return files
