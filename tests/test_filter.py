"""The filter commands, on invented gazettes. The topic is the upper category 0A."""

import io
import shutil
from pathlib import Path

import polars as pl
import pytest
from bunrui.flows.filter_apply import filter_apply
from bunrui.flows.filter_next import filter_next
from bunrui.flows.filter_train import filter_train
from bunrui.flows.filter_watch import filter_watch
from bunrui.flows.ingest import ingest
from bunrui.flows.review import review
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.filtering.assessment import FOREIGN
from bunrui.tasks.lake.snapshot import latest_number
from bunrui.tasks.report.listings import listing_text
from samples import INVENTED, ask, read_results, write_table

HITS = [
    cells | {"文献番号": f"特開2020-{serial:06}", "出願番号": f"特願2018-{serial:06}", "テーマコード": ""}
    for serial, cells in enumerate(INVENTED, 1)
]
TRUTH = {hit["文献番号"]: "0A" in cells["テーマコード"] for hit, cells in zip(HITS, INVENTED, strict=True)}
FIRST, WEEK, NEXT_WEEK = HITS[:120], HITS[120:220], HITS[200:260]
RELEVANT, NOISE = ([hit for hit in FIRST if TRUTH[hit["文献番号"]] == kind] for kind in (True, False))


def judged(hits, yes="必要", no="ノイズ"):
    return [hit | {"判定": yes if TRUTH[hit["文献番号"]] else no} for hit in hits]


def numbers(hits, *columns):
    return [{name: hit[name] for name in columns or ["文献番号"]} for hit in hits]


def grant_of(hit, serial=1):
    return hit | {"文献番号": f"特許{7_000_000 + serial}"}


def train(rows, name="sheet.csv", **options):
    return filter_train("電池", [write_table(name, rows)], **options)


def apply(rows, **options):
    return filter_apply("電池", [write_table("batch.csv", rows)], **options).results


def watch(rows):
    return filter_watch("電池", [write_table("week.csv", rows)])


def filled_in(results):
    return [row | {"judgement": "○" if TRUTH[row["source_id"]] else "×"} for row in results.to_dicts()]


def standing(lake):
    return dict(ask(lake, "select source_id, relevant from judgements"))


@pytest.fixture(scope="session")
def first_training(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filtered")
    return folder / "lake", train(judged(FIRST), folder / "first.csv", lake=folder / "lake")


@pytest.fixture
def filtered(first_training, lake):
    """A copy of a lake that has nothing but the filter 電池, trained on FIRST."""
    return Path(shutil.copytree(first_training[0], lake))


def test_training_makes_a_lake_reports_its_figures_and_adds_no_labels(first_training, filtered, bunrui):
    training = first_training[1]
    assert training.figures.f1 > 0.8
    assert f"{training.figures.f1:.1%}" in str(training.report)
    assert standing(filtered) == {hit["文献番号"]: TRUTH[hit["文献番号"]] for hit in FIRST}
    assert ask(filtered, "select count(*), count(*) filter (is_ingested) from documents") == [(120, 0)]
    assert bunrui("status").out.splitlines()[-1].split()[:5] == [
        "電池",
        "best",
        f"{len(RELEVANT)}",
        f"{len(NOISE)}",
        "0",
    ]


def test_a_list_is_best_first_with_reasons_and_ignores_the_order_of_the_input(filtered, bunrui):
    printed = bunrui("filter", "apply", "電池", write_table("week.csv", WEEK)).out
    results = pl.read_csv(io.StringIO(printed))
    assert results.columns[:5] == ["source_id", "doc_id", "score", "relevant", "read"]
    assert results["score"].is_sorted(descending=True)
    truth = results["source_id"].replace_strict(TRUTH)
    assert (results["relevant"] == truth).mean() > 0.75
    assert results["read"].filter(truth).mean() > 0.85
    best = results.row(0, named=True)
    assert best["keywords"].count("+") == 5
    assert best["passage"] in "".join(next(hit for hit in WEEK if hit["文献番号"] == best["source_id"]).values())

    again = apply(WEEK[::-1])
    assert again.select("source_id", "score", "spot_check").equals(results.select("source_id", "score", "spot_check"))
    assert listing_text(again).splitlines()[2].split()[:4] == [best["source_id"], f"{best['score']:.2f}", "yes", "yes"]


def test_an_application_is_listed_once_and_as_the_user_judged_it(filtered):
    twin = RELEVANT[0] | {"文献番号": "特開2021-1", "出願番号": "特願2019-1", "判定": "×"}
    train([twin])
    grant = grant_of(twin) | {"出願番号": "", "公開番号": "特開2021-000001"}
    results = apply([grant, grant_of(WEEK[0], 2), WEEK[0], WEEK[0], RELEVANT[0]])
    assert results["source_id"].to_list() == [RELEVANT[0]["文献番号"], "特許7000002", "特許7000001"]
    assert results["other_numbers"][1] == WEEK[0]["文献番号"]
    assert results[[0, 2]].select("score", "relevant", "read", "judgement").rows() == [
        (1, True, True, "必要"),
        (0, False, False, "×"),
    ]


def test_what_cannot_be_judged_is_read(filtered):
    bare = {"文献番号": "特開2021-1", "発明の名称": NOISE[0]["発明の名称"]}
    paths = [write_table("rows.csv", [bare, {"文献番号": "特開2021-2"}]), Path("numbers.txt")]
    paths[1].write_text(f"特開2021-3\n\n{RELEVANT[0]['出願番号']}\n", "utf-8")
    assert sorted(filter_apply("電池", paths).results.select("source_id", "read", "note").rows()) == [
        ("特開2021-1", True, "too little text to judge"),
        ("特開2021-2", True, "no usable text"),
        ("特開2021-3", True, "the lake lacks this document"),
        (RELEVANT[0]["出願番号"], True, None),
    ]


def test_a_filter_that_learned_from_titles_judges_titles():
    train(judged(numbers(FIRST, "文献番号", "発明の名称")))
    assert "too little text to judge" not in apply(numbers(WEEK, "文献番号", "発明の名称"))["note"]


def test_numbers_alone_count_once_their_documents_come(lake):
    with pytest.raises(BunruiError, match="lacks the text of 120 judged applications"):
        train(numbers(judged(FIRST), "出願番号", "判定"))
    ingest([write_table("titles.csv", numbers(FIRST + WEEK, "文献番号", "出願番号", "発明の名称"))])
    results = apply(numbers(FIRST + WEEK, "文献番号", "要約"))
    assert results["judgement"].count() == 120
    assert results.select("title", "abstract").null_count().row(0) == (0, 0)  # the lake's and the batch's, merged
    assert ask(lake, "select count(abstract) from documents") == [(0,)]


def test_one_sided_judgements_are_kept_and_few_are_not_trusted(lake):
    with pytest.raises(BunruiError, match=r"cannot learn yet.*A blank is unjudged.*are kept"):
        train([*judged(RELEVANT[:5], "○"), *NOISE[:5]])
    assert "too few to trust" in str(train(judged(NOISE[:5]), "noise.csv").report)
    assert sorted(standing(lake).values()) == [False] * 5 + [True] * 5


def test_one_judgement_of_each_kind_is_learned_from(lake):
    assert train(judged([RELEVANT[0], NOISE[0]])).figures is None
    copies = [hit | {"文献番号": f"特開2021-{n}", "出願番号": ""} for n, hit in enumerate([NOISE[0], RELEVANT[0]], 1)]
    assert apply(copies).select("source_id", "read").rows() == [("特開2021-2", True), ("特開2021-1", True)]


def test_another_language_is_read_though_some_of_its_noise_is_judged(filtered):
    english = [
        {
            "文献番号": f"EN-{part}",
            "要約": f"A portable {part} stores much electric energy inside a sealed steel case",
        }
        for part in ("spring", "flywheel", "battery")
    ]
    train([hit | {"判定": "×"} for hit in english[:2]])
    assert apply(english[2:]).select("read", "note").rows() == [(True, FOREIGN)]
    rows = filter_next("電池", [write_table("hits.csv", HITS[120:])], count=400).results
    assert rows["note"].to_list().count(FOREIGN) == 1
    report = str(train(filled_in(rows.filter(pl.col("source_id") != "EN-battery")), "next.csv").report)
    assert "cannot speak for 1 application in another language" in report


def test_files_that_disagree_in_one_command_are_refused_unless_one_is_an_old_list(filtered):
    number = NOISE[0]["文献番号"]
    yes, no = (write_table(f"{name}.csv", [{"文献番号": number, "判定": name}]) for name in ("yes", "no"))
    with pytest.raises(BunruiError, match=r"relevant in .*yes.csv, line 2 and noise in .*no.csv, line 2"):
        filter_train("電池", [yes, no])
    filter_train("電池", [yes, write_table("old.csv", apply(NOISE[:1]).to_dicts())])
    assert standing(filtered)[number] is True


def test_marks_in_a_lists_own_verdicts_are_pointed_out(filtered):
    report = str(train([row | {"relevant": "○"} for row in apply(WEEK[:3]).to_dicts()]).report)
    assert "Read 0 judgements" in report
    assert "typed over a list's relevant" in report


def test_a_filter_says_when_new_stop_words_cost_it_the_classifier(invented, capsys):
    (invented / "stopwords.txt").write_text("電池", "utf-8")
    assert "draws on" not in str(train(judged(FIRST[:20])).report)
    assert "does without theme until `bunrui rebuild`" in capsys.readouterr().err


def test_a_description_alone_ranks_the_hits_and_is_remembered(lake):
    Path("topic.txt").write_text("二次電池や燃料電池の電極、充電、太陽電池による発電", "cp932")
    assert "Description: 二次電池や" in str(filter_train("電池", describe="topic.txt").report)
    assert "more of the search's hits" in str(filter_next("電池").report)
    assert apply(WEEK).head(10)["source_id"].replace_strict(TRUTH).mean() >= 0.8


def test_later_judgements_replace_earlier_ones_and_blanks_do_not(filtered):
    before = standing(filtered)
    sheet = [{"文献番号": NOISE[0]["文献番号"], "判定": "○"}, {"文献番号": RELEVANT[0]["文献番号"], "判定": ""}]
    assert f"from noise to relevant, replacing 1 judgement: {NOISE[0]['文献番号']}" in str(train(sheet).report)
    once = ask(filtered, "from judgements order by all")
    assert "Changed" not in str(train(sheet).report)
    assert ask(filtered, "from judgements order by all") == once
    assert standing(filtered) == before | {NOISE[0]["文献番号"]: True}


def test_a_sheet_that_is_given_again_renews_only_its_new_and_changed_rows(filtered):
    first, *others = numbers(NOISE[:5])
    number = first["文献番号"]

    def sheet(name, word, more):
        return write_table(name, [first | {"判定": word}, *(row | {"判定": "×"} for row in others[:more])])

    def after(*contents):
        report = str(filter_train("電池", [sheet(*contents)]).report)
        return standing(filtered)[number], f"said the same before: {number}" in report

    assert after("master.csv", "○", 2) == (True, False)
    assert after("fix.csv", "×", 0) == (False, False)
    decisions = ask(filtered, query := "select * exclude (place) from decisions order by all")
    assert after("copy.csv", "○", 2) == (False, True)
    assert ask(filtered, query) == decisions
    assert after("renamed.csv", "○", 3) == (False, True)
    assert "a newer decision stands" in str(review([sheet("master.csv", "○", 4)], filter_name="電池").report)
    assert after("master.csv", "○", 4) == (False, True)
    assert after("fix.csv", "○", 0) == (True, False)


def test_an_old_list_changes_only_the_judgements_that_were_edited_in_it(filtered):
    untouched, edited = apply(RELEVANT[:2]).to_dicts()
    train([{"文献番号": untouched["source_id"], "判定": "×"}])
    train([untouched, edited | {"judgement": "×"}], "list.csv")
    assert [standing(filtered)[row["source_id"]] for row in (untouched, edited)] == [False, False]


def test_a_wrong_grade_or_column_is_corrected_by_running_again(lake):
    rows = [hit | {"評価": "ABC"[place % 3], "再評価": "AC  "[place % 4]} for place, hit in enumerate(FIRST[:12])]
    train(rows, relevant="A,B", label_column="評価")
    assert "from relevant to noise, replacing 4" in str(filter_train("電池", relevant="A").report)
    assert sum(standing(lake).values()) == 4
    assert "another column: 6" in str(train(rows, label_column="再評価").report)
    assert sorted(standing(lake).values()) == [False] * 3 + [True] * 3


def test_bad_input_gets_a_message_and_stores_nothing(filtered, bunrui):
    both_ways = write_table("both.csv", [WEEK[0] | {"判定": "○"}, grant_of(WEEK[0]) | {"判定": "×"}])
    clashing = [write_table(f"{n}.csv", [WEEK[n] | {"文献番号": "S-1", "発明の名称": f"装置{n}"}]) for n in (0, 1)]
    for arguments, message in [
        (["train", "電池", both_ways], "relevant in both.csv, line 2 and noise in both.csv, line 4"),
        (["train", "電池", clashing[0]], "no column that is plainly judgements"),
        (["train", "電池", "--model", "bert"], "are for --method transformer"),
        (["train", "電池", "--describe", "topic.txt"], "topic.txt could not be read"),
        (["train", both_ways, both_ways], "looks like a file"),
        (["apply", "電地", both_ways], "Choose from: 電池."),
        (["apply", "電池", both_ways, "--recall", 95], "--recall must be"),
        (["apply", "電池", *clashing], "'S-1' stands for different documents"),
        (["next", "電池", "--count", 0], "--count must be"),
    ]:
        assert message in bunrui("filter", *arguments, status=1).err
    assert latest_number(filtered) == 1


def test_two_filters_keep_their_own_documents_under_one_home_made_number(filtered):
    filter_train("other", [write_table("other.csv", judged(FIRST[:30]))])
    apply([RELEVANT[0] | {"文献番号": "S-1", "出願番号": ""}])
    filter_apply("other", [write_table("hits.csv", [NOISE[0] | {"文献番号": "S-1", "出願番号": ""}])])
    assert filter_next("電池").results["title"].to_list() == [RELEVANT[0]["発明の名称"]]


def test_a_list_is_replaced_only_once_its_judgements_are_imported(filtered):
    handed_out = filter_next("電池", [write_table("week.csv", WEEK)], count=5, out="next.csv").results
    write_table("next.csv", filled_in(handed_out))
    shutil.copy("next.csv", "copy.csv")
    write_table("own.csv", numbers(judged(WEEK), "文献番号", "判定"))
    assert [filter_next("電池", out=f"{n}.csv").written.stem for n in ("next", "copy", "own")] == [
        "next-2",
        "copy-2",
        "own-2",
    ]

    assert "after 5 judged rows" in str(filter_train("電池", ["next.csv"]).report)
    assert filter_next("電池", out="next.csv").written.name == "next.csv"
    following = read_results("next.csv")
    assert (len(following), {row["source_id"] for row in following} & set(handed_out["source_id"])) == (20, set())
    train([following[0] | {"judgement": "○", "note": "ask 山田"}], "next.csv")
    assert filter_next("電池", out="next.csv").written.name == "next-3.csv"


def test_judging_a_list_from_the_top_leads_to_a_stop_and_only_its_noise_does_not(filtered):
    rows = filled_in(filter_next("電池", [write_table("hits.csv", HITS[120:])], count=400, out="next.xlsx").results)
    assert "Read 0 judgements" in str(filter_train("電池", ["next.xlsx"]).report)
    assert "is not yet assured" in str(train([row for row in rows if row["judgement"] == "×"]).report)
    assert "has probably been reached" in str(train(rows[::-1]).report)


def test_a_stop_does_not_speak_for_rows_with_too_little_text(filtered):
    bare = {"文献番号": "特開2021-000001", "発明の名称": "歯車"}
    files = [write_table("hits.csv", HITS[120:]), write_table("bare.csv", [bare])]
    rows = filter_next("電池", files, count=999).results
    report = train(filled_in(rows.filter(pl.col("source_id") != bare["文献番号"]))).report
    assert "cannot speak for 1 application with too little text" in str(report)


def test_the_label_column_is_remembered(lake):
    both = [hit | {"担当": hit["判定"], "判定": "×"} for hit in judged(FIRST[:30])]
    train(both[:20], label_column="担当")
    train(both)
    assert standing(lake) == {hit["文献番号"]: TRUTH[hit["文献番号"]] for hit in both}


def test_a_watch_lists_what_is_new_and_repeats_what_is_unread(filtered):
    first = watch(FIRST[:10] + WEEK).results
    assert (set(first["source_id"]), set(first["listed"])) == ({hit["文献番号"] for hit in WEEK}, {"new"})
    to_do = first.filter(pl.col("read") | pl.col("spot_check"))
    assert watch(FIRST[:10] + WEEK).results.select("doc_id", "read").equals(to_do.select("doc_id", "read"))

    train(filled_in(to_do.head(10)))
    second = watch(NEXT_WEEK).results
    assert set(second.filter(listed="new")["source_id"]) == {hit["文献番号"] for hit in HITS[220:260]}
    repeated = second.filter(listed="unjudged")
    assert set(repeated["doc_id"]) == set(to_do[10:]["doc_id"])
    assert set(repeated.filter("read")["doc_id"]) >= set(to_do[10:].filter("read")["doc_id"])

    Path("empty.csv").write_text(",".join(WEEK[0]), "utf-8")
    unread = second.filter(pl.col("read") | pl.col("spot_check"))["doc_id"]
    empty_week = filter_watch("電池", [Path("empty.csv")])
    assert set(empty_week.results["doc_id"]) == set(unread)
    assert "reject" not in str(empty_week.report)
    assert ask(filtered, "from rejects") == []


def test_a_watch_announces_a_relevant_applications_grant_once(filtered):
    grants = [grant_of(RELEVANT[0]), RELEVANT[1] | {"登録番号": "特許7000002"}, grant_of(NOISE[0], 3)]
    for _ in ("first", "on the same file again"):
        assert sorted(watch(grants).results.select("listed", "read", "note").rows()) == [
            ("granted", True, f"granted as JP700000{serial}B") for serial in (1, 2)
        ]
    assert watch([*grants, NOISE[1]]).results.is_empty()


def test_relevant_spot_checks_show_that_recall_has_fallen(filtered):
    checks = filter_watch("電池", [write_table("week.csv", WEEK)], recall=0.8).results.filter("spot_check")
    assert (len(checks), checks["read"].any()) == (5, False)
    report = train([row | {"judgement": "○"} for row in checks.to_dicts()]).report
    assert "5 relevant among 5 judged" in str(report)
    assert "probably fallen below the target of 80%" in str(report)


def test_judgements_from_the_top_of_a_list_let_nothing_be_skipped_until_a_file_is_judged_whole(lake):
    filter_train("電池", describe=RELEVANT[0]["要約"])
    hits = apply(HITS[:150])
    train(filled_in(hits.head(80)))
    listing = filter_apply("電池", [write_table("later.csv", HITS[300:400])])
    assert listing.results["read"].all()
    assert "judge one file of hits whole" in str(listing.report)
    train(filled_in(hits))
    assert apply(HITS[300:400])["read"].mean() < 0.9


def test_relevant_documents_are_still_read_after_their_codes_are_revised(lake):
    def coded(hits, code):
        return [hit | {"FI": code if TRUTH[hit["文献番号"]] else "F16H1/00"} for hit in hits]

    assert "codes" in str(train(judged(coded(FIRST, "G06F17/30"))).report)
    results = apply([*coded(HITS[120:300], "G06F17/30"), *coded(HITS[300:], "H04L9/40")])
    revised = [hit["文献番号"] for hit in HITS[300:] if TRUTH[hit["文献番号"]]]
    assert results.filter(pl.col("source_id").is_in(revised))["read"].mean() > 0.9
