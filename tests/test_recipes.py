"""Every recipe in the docs is run as a user would, on one lake whose answers can be counted by hand."""

import json
import re
from unittest.mock import ANY

from samples import TRAINING, row, write_table
from test_docs import page

SOLID = {"発明の名称": "全固体電池", "要約": "【課題】性能を高める。【解決手段】硫化物を積層する。"}


def filing(serial, code, applicants, **changes):
    facts = {"文献番号": f"特開2021-{serial:06}", "公知日": f"2021/03/{serial - 50:02}", "出願人/権利者": applicants}
    return row(serial, code, **facts | changes)


NEW = [
    filing(51, "H01M4/02", "甲電機株式会社,乙化学株式会社", FI="H01M4/02,H01M8/10", **SOLID),
    filing(52, "H01M4/02", "甲電機株式会社", **SOLID),
    filing(52, "H01M4/02", "甲電機株式会社", 文献番号="特許第7000052号", 公知日="2022/01/05"),  # the same application
    filing(53, "H01M8/10", "甲電機株式会社", 公知日="2020/12/01"),
    filing(54, "B60T8/17", "丙工業株式会社", FI="G06F16/33"),  # a wrong label
    filing(55, "H01M4/02", "丙工業株式会社", 公知日="先月"),
]
ANSWERS = {
    "Who files most in a category": [
        ("甲電機株式会社", 2, "2021-03-01"),
        ("丙工業株式会社", 1, None),
        ("乙化学株式会社", 1, "2021-03-01"),
    ],
    "A competitor's filings by category and year": [("H01M4/02", 0, 2, 1), ("H01M8/10", 1, 1, 0)],
    "Who files together": [("乙化学株式会社", "甲電機株式会社", 1)],
    "The fastest growing categories": [
        ("H01M4/02", 10, 2),
        ("G06F16/33", 10, 1),
        ("B60T8/17", 10, 0),
        ("H01M8/10", 11, 1),
    ],
    "What is classified together with a category": [("H01M8/10", 1)],
    "New keywords": [(keyword, "2021-03-01", 2) for keyword in ("全固体電池", "硫化物", "固体", "積層")],
    "Documents like this one": [("JP2021000052A", "全固体電池", ANY, ["全固体電池", "固体", "硫化物", "積層", "電池"])],
    "The keywords of every category": [
        ("B60T8/17", ["ブレーキ", "制動", "制動力", "調整", "車両", "車輪"]),
        ("G06F16/33", ["文書", "検索", "索引"]),
    ],
    "Each classified document's first proposal, the least certain first": [
        ("JP2020000099A", "車両のブレーキ", "B60T8/17", ANY, False),
        ("JP2020000098A", "電池の電極", "H01M4/02", ANY, False),
    ],
    "Labels that may be wrong": [("JP2021000054A", "車両のブレーキ", ["G06F16/33"], "B60T8/17", ANY)],
    "What a filter marked to read, and nobody has judged": [("JP2020000097A", "燃料電池", ANY)],
    "What could not be read": [("new.csv", ANY, 1, "new.csv, line 7")],
}
CUT_SHORT = ("Documents like this one", "The keywords of every category")  # only their first rows are above


def test_every_recipe_gives_the_right_answer(bunrui, trained):
    bunrui("ingest", write_table("new.csv", NEW))
    bunrui("evaluate")
    batch = write_table("batch.csv", [row(98, "H01M4/02"), row(99, "B60T8/17", 要約="")])
    bunrui("classify", batch)
    bunrui(
        "filter", "train", "電池", write_table("judged.csv", [r | {"判定": int("H01M" in r["FI"])} for r in TRAINING])
    )
    bunrui("filter", "apply", "電池", write_table("hits.csv", [row(96, "H01M4/02"), row(97, "H01M8/10")]))
    bunrui("filter", "train", "電池", write_table("more.csv", [row(96, "H01M4/02", 判定=1)]))

    recipes = re.findall(r"^### (.*?)\n.*?```sql\n(.*?)```", page("recipes"), re.DOTALL | re.MULTILINE)
    answers = {
        title: [tuple(found.values()) for found in json.loads(bunrui("query", sql, "--format", "json").out)]
        for title, sql in recipes
    }
    assert list(answers) == list(ANSWERS)
    for title, answer in answers.items():
        assert answer[: len(ANSWERS[title]) if title in CUT_SHORT else None] == ANSWERS[title], title
