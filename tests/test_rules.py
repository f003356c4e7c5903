"""The ten rules, each worked by hand. The comments add up the weights of the rules that a keyword meets."""

import polars as pl
import pytest
from bunrui.tasks.keywords.rules import WEIGHTS, Rule
from bunrui.tasks.keywords.segments import TEXTS
from bunrui.tasks.keywords.store import analyse_texts
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture(scope="module")
def weights(analyser):
    def of(**fields):
        texts = pl.DataFrame([dict.fromkeys(TEXTS) | fields | {"text_id": 1}], TEXTS)
        return dict(analyse_texts(texts, analyser)["keywords"].select("keyword", "weight").rows())

    return of


def test_rules_1_and_2_weigh_the_phrase_that_ends_a_claim(weights):
    # 樹脂: rule 4 (2). 電池: rules 4 and 1 (2 + 5). 電極: rules 4 and 2 (2 + 3).
    assert weights(claims=["樹脂を含む電池の電極。"]) == {"樹脂": 2, "電池": 7, "電極": 5}


def test_rule_2_takes_the_whole_phrase_when_it_has_no_modifier(weights):
    assert weights(claims=["樹脂を含む電池電極。"]) == {"樹脂": 2, "電池": 5, "電極": 5, "電池電極": 5}


@pytest.mark.parametrize(
    "reference", ["請求項1に記載の", "請求項１又は２記載の", "請求項1～3のいずれか一項に記載の", "請求項1の"]
)
def test_rule_1_passes_over_a_dependent_claims_reference(weights, reference):
    assert weights(claims=[f"樹脂を含む、{reference}電極。"]) == {"樹脂": 2, "電極": 5}


def test_rule_1_holds_after_a_dependent_claims_reference(weights):
    assert weights(claims=["請求項1に記載の電池の電極。"]) == {"電池": 7, "電極": 5}


@pytest.mark.parametrize("clause", ["樹脂の抵抗が", "樹脂の抵抗は", "樹脂の抵抗よりも小さい", "樹脂の抵抗の高い"])
def test_the_phrase_that_ends_a_claim_does_not_reach_into_a_clause(weights, clause):
    assert weights(claims=[f"{clause}電池の電極。"]) == {"樹脂": 2, "抵抗": 2, "電池": 7, "電極": 5}


def test_the_phrase_that_ends_a_claim_may_list_alternatives(weights):
    assert weights(claims=["電池又は基板の電極。"]) == {"電池": 7, "基板": 7, "電極": 5}


def test_the_notes_after_a_claim_are_not_its_ending(weights):
    assert weights(claims=["樹脂を含む電極。（式中、Ｒは水素。）"]) == {"樹脂": 2, "電極": 5, "水素": 2}


@pytest.mark.parametrize("end_of_preamble", ["において、", "であって、"])
def test_rule_3_starts_after_the_preamble(weights, end_of_preamble):
    found = weights(claims=[f"金属を含む基板{end_of_preamble}樹脂を含むことを特徴とする電極。"])
    assert found == {"金属": 2, "基板": 2, "樹脂": 2 + 1, "電極": 2 + 3}


def test_rule_3_starts_with_a_claim_that_has_no_preamble(weights):
    assert weights(claims=["金属と樹脂を含むことを特徴とする電極。"]) == {"金属": 3, "樹脂": 3, "電極": 5}


def test_rule_4_counts_once_however_often_it_is_met(weights):
    assert weights(claims=["樹脂と樹脂を含む電極。", "樹脂を含む電極。"]) == {"樹脂": 2, "電極": 5}


def test_rule_5_weighs_the_title(weights):
    assert weights(title="電池の電極") == {"電池": 3, "電極": 3}


@pytest.mark.parametrize(
    "cue", ["に関する", "に関した", "に関し、", "に関して", "について", "のための", "のために", "における"]
)
def test_rule_6_weighs_the_phrase_before_a_cue(weights, cue):
    found = weights(technical_field=f"本発明は、樹脂を含む電池の電極{cue}ものである。")
    assert found == {"樹脂": 2, "電池": 2 + 3, "電極": 2 + 3}


def test_rule_6_reads_through_and_so_on(weights):
    assert weights(technical_field="本発明は、電池などの電源に関する。") == {"電池": 5, "電源": 5}


@pytest.mark.parametrize("opening", ["本発明は", "本願は", "この発明は", "発明は", "本開示は", "本考案は"])
def test_rule_7_reads_only_the_first_sentence_that_opens_so(weights, opening):
    field = f"金属は重い。{opening}、樹脂を加熱する。本発明は、基板に関する。"
    assert weights(technical_field=field) == {"樹脂": 2, "加熱": 2}


def test_rule_8_rewards_all_three_markers(weights):
    found = weights(title="電極", claims=["樹脂を含む電極。"], technical_field="本発明は、電極に関する。")
    # Rules 2, 4, 5, 6, 7, then 8 and 10, but not 9.
    assert found["電極"] == 3 + 2 + 3 + 3 + 2 + 10 + 4


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"title": "電極", "claims": ["樹脂を含む電極。"]}, 3 + 3 + 2 + 7),
        ({"title": "電極", "technical_field": "本発明は、電極に関する。"}, 3 + 3 + 2 + 7),
        ({"claims": ["電極の端子。"], "technical_field": "本発明は、電極に関する。"}, 5 + 2 + 3 + 2 + 7 + 4),
        # Rules 1 and 2 together are one marker, not two.
        ({"claims": ["電極の端子。", "樹脂を含む電極。"]}, 5 + 3 + 2),
    ],
)
def test_rule_9_rewards_exactly_two_markers(weights, fields, expected):
    assert weights(**fields)["電極"] == expected


def test_rule_10_rewards_a_claim_and_the_field_sentence_together(weights):
    found = weights(claims=["樹脂を含む電極。"], technical_field="本発明は、樹脂を加熱する。")
    assert found["樹脂"] == 2 + 2 + 4


@pytest.mark.parametrize(("problem", "solution"), [("課題", "解決手段"), ("目的", "構成")])
def test_the_abstract_stands_in_for_missing_claims(weights, problem, solution):
    abstract = f"【{problem}】騒音と振動。【{solution}】樹脂で振動を吸収する。【効果】静粛。"
    # The solution meets rules 3 and 4, and the problem rule 7. 振動 meets all three, and so rule 10.
    assert weights(abstract=abstract) == {"騒音": 2, "振動": 1 + 2 + 2 + 4, "樹脂": 3, "吸収": 3}


def test_a_formula_does_not_end_the_solution(weights):
    assert weights(abstract="【解決手段】樹脂と【化１】触媒。") == {"樹脂": 3, "触媒": 3}


def test_an_abstract_without_a_solution_stands_in_whole(weights):
    assert weights(abstract="樹脂で振動を吸収する。") == {"樹脂": 3, "振動": 3, "吸収": 3}


def test_the_abstract_weighs_nothing_beside_claims(weights):
    assert weights(abstract="【解決手段】振動を吸収する。", claims=["電極。"]) == {"電極": 5}


@given(st.integers(0, 127), st.sampled_from([rule for rule in Rule if rule]))
def test_meeting_another_rule_never_lowers_a_weight(rules, another):
    assert WEIGHTS[rules] < WEIGHTS[rules | another] or rules & another
