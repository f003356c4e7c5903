"""The docs' examples run, and their tables say what the code does."""

import re
from pathlib import Path

from bunrui.tasks.ingest import limits
from bunrui.tasks.ingest.column_names import ALIASES, JUDGEMENTS
from bunrui.tasks.ingest.grades import PLAIN
from bunrui.tasks.ingest.spelling import compact
from bunrui.tasks.manuals.own import ALIASES as OWN_ALIASES
from bunrui.tasks.paper.settings import DEFAULTS, LADDERS
from samples import TRAINING, ask, row, write_table
from workbooks import cells_of, type_into

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text("utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_python_example(lake):
    write_table("past.csv", TRAINING)
    write_table("new.csv", [row(99, "B60T8/17")])
    [script] = examples("commands", "python")
    exec(script, {})
    assert ask(lake, "select doc_id, category from predictions where rank = 1") == [("JP2020000099A", "B60T8/17")]


def test_the_tutorial(bunrui, lake):
    write_table("past.csv", TRAINING)
    write_table("new.csv", [row(99, "B60T8/17")])
    for command in "".join(examples("tutorial", "sh")).splitlines():
        if command == "bunrui review result.xlsx":
            type_into("result.xlsx", C5="H01M4/02")
        bunrui(*command.split()[1:])
    assert ask(lake, "select category from labels where doc_id = 'JP2020000099A'") == [("H01M4/02",)]
    assert "H01M4/02" in cells_of("decisions.xlsx")[-1]


def test_the_filters_example_words_and_columns():
    write_table("judged.csv", [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING])
    write_table("hits.csv", [row(99, "H01M4/02")])
    [script], names = examples("filter", "python"), {}
    exec(script, names)
    assert names["to_read"]["source_id"].to_list() == ["特開2020-000099"]
    words = [*PLAIN, *JUDGEMENTS, *names["to_read"].columns]
    assert [word for word in words if compact(word) not in compact(page("filter"))] == []


def test_each_view_lists_its_columns(trained):
    rows = re.findall(r"^\| `(\w+)` \| [^|]+ \| (`.*) \|$", page("lake"), re.MULTILINE)
    assert len(rows) == 27
    for view, cell in rows:
        listed = ", ".join(re.findall("`(.*?)`", cell)).split(", ")
        assert listed == [name for name, *_ in ask(trained, f"describe {view}")]


def test_every_heading_of_an_own_manual_is_listed():
    assert [name for names in OWN_ALIASES.values() for name in names if name not in page("categories")] == []


def test_every_heading_and_setting_is_listed():
    headings = [name for names in ALIASES.values() for name in names if isinstance(name, str)]
    assert [name for name in headings if name not in page("inputs")] == []
    for name, ladder in LADDERS["detailed"].items():
        assert f"| `{name}` | {DEFAULTS[name]} | {', '.join(map(str, ladder))} |".lower() in page("paper")


def test_every_limit_is_stated():
    stated = page("inputs").partition("## Limits")[2]
    assert [
        limit for limit in vars(limits).values() if isinstance(limit, limits.Limit) and str(limit) not in stated
    ] == []
