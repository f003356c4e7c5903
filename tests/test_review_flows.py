"""Decisions on real results are learned."""

import shutil

from samples import INVENTED, TRAINING, ask, read_results, write_table

JUDGED = "select right(doc_id, 3), relevant from judgements where doc_id > 'JP2020000009' order by 1"


def test_a_result_with_a_column_added_is_learned_at_the_next_rebuild(invented, bunrui):
    strange = {"発明の名称": "納豆の発酵", "要約": "大豆に納豆菌を散布し、発酵室で熟成させる。"}
    bunrui("classify", write_table("new.csv", [strange, INVENTED[500]]), "--out", "result.csv")
    rows = [cells | {"判定": ""} for cells in read_results("result.csv")]
    rows[0]["判定"], rows[-2]["判定"] = "new:9Z999", "○"
    assert "Read 2 decisions from 1 file: 2 new." in bunrui("review", write_table("result.csv", rows)).out
    assert ask(invented, "select scheme, run_id from decisions except select scheme, run_id from predictions") == []
    labels = "select scheme, category, origin from labels join documents using (doc_id) where not is_ingested"
    assert set(ask(invented, labels)) == {("theme", name, "corrected") for name in (rows[-2]["category"], "9Z999")}

    bunrui("rebuild")
    assert ask(invented, "select examples from versions join updates using (version)") == [(402,)]
    assert "1  9Z999" in bunrui("suggest", strange["要約"]).out
    report = bunrui("rebuild", "--method", "paper").out
    assert "The labels of 1 of these are proposals that a reviewer accepted" in report
    assert "1  9Z999" in bunrui("suggest", strange["要約"]).out


def test_a_filter_learns_its_decisions_and_exports_them(trained, bunrui, tmp_path):
    write_table("judged.csv", [cells | {"判定": int("H01M" in cells["FI"])} for cells in TRAINING[:8]])
    write_table("hits.csv", [TRAINING[0], *TRAINING[20:23]])
    other = shutil.copytree(trained, tmp_path / "other")
    bunrui("filter", "train", "電池", "judged.csv")
    bunrui("filter", "apply", "電池", "hits.csv", "--out", "list.csv")

    def decide(**words):
        rows = read_results("list.csv")
        typed = [words.get(f"n{cells['doc_id'][-3:-1]}", cells["judgement"]) for cells in rows]
        write_table("list.csv", [cells | {"judgement": word} for cells, word in zip(rows, typed, strict=True)])
        return bunrui("review", "list.csv", "--out", "all.xlsx").out

    report = decide(n21="○", n22="ノイズ", n23="たぶん")
    assert "電池: 1 relevant, 1 noise." in report  # and not the judgement that the list came with
    assert "has learned anew, and has 5 relevant, 5 noise and 1 unjudged" in report
    assert "'たぶん' is not a judgement" in report
    assert ask(trained, JUDGED) == [("21A", True), ("22A", False)]
    assert "holds decisions that have not been imported" in bunrui("review", "--out", "list.csv").err
    decide(n21="取消", n22="必要", n23="")
    assert ask(trained, JUDGED) == [("22A", True)]

    bunrui("review", "all.xlsx", "--lake", other)
    state = "select filter, application, relevant from judgements order by all"
    assert ask(other, state) == ask(trained, state)
