"""Counting by sorted keys, against counting one occurrence at a time."""

from collections import Counter, defaultdict

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from bunrui.tasks.keywords.memory import Occurrences
from bunrui.tasks.keywords.rules import WEIGHTS
from bunrui.tasks.keywords.segments import FIELD
from bunrui.tasks.keywords.stretches import distinct
from bunrui.tasks.keywords.tally import tally
from bunrui.tasks.lake.staging import Staging, schema
from hypothesis import given
from hypothesis import strategies as st

TEXT_IDS = [-(2**63), -1, 7, 2**63 - 1]
VOCABULARY = ["a", "樹脂", "電極"]
SEGMENTS = {"text_id": pl.Int64, "field": FIELD, "rules": pl.UInt8, "runs": pl.UInt32}

runs = st.lists(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=3), max_size=3)
places = st.sampled_from(TEXT_IDS), st.sampled_from(FIELD.categories.to_list()), st.sampled_from([0, 1, 8, 64, 127])


def tallied(segments):
    every_run = [run for *_, its_runs in segments for run in its_runs]
    terms, is_compound = np.array([term for run in every_run for term in run], int).reshape(-1, 2).T
    counts = np.array([len(run) for run in every_run], int)
    rows = pl.DataFrame([(*place, len(its_runs)) for *place, its_runs in segments], SEGMENTS, orient="row")
    return tally(np.array(TEXT_IDS), rows, Occurrences(counts, terms, is_compound.astype(bool), pl.Series(VOCABULARY)))


@given(st.lists(st.tuples(*places, runs), max_size=8))
def test_every_occurrence_is_counted_and_every_rule_kept(segments):
    counts, rules, rules_in_text = Counter(), defaultdict(int), defaultdict(int)
    for text_id, field, met, its_runs in segments:
        for term, is_compound in (term for run in its_runs for term in run):
            counts[key := (text_id, field, VOCABULARY[term], is_compound)] += 1
            rules[key] |= met
            rules_in_text[text_id, VOCABULARY[term]] |= met
    keywords = sorted((*key, WEIGHTS[met]) for key, met in rules_in_text.items() if met)

    tables = {name: pl.DataFrame(rows).rows() for name, rows in tallied(segments).items()}

    assert sorted(tables["terms"]) == sorted((*key, counts[key], rules[key]) for key in counts)
    assert tables["terms"] == sorted(tables["terms"], key=lambda row: (row[0], row[2]))
    assert tables["keywords"] == keywords
    assert tables["texts"] == [(text_id, sum(row[0] == text_id for row in keywords)) for text_id in TEXT_IDS]


@given(st.lists(st.sampled_from([0, 1, 2**32, 2**32 + 1, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1)))
def test_every_key_is_given_an_example_that_equals_it(values):
    keys = np.array(values, np.uint64)
    examples, kinds = distinct(keys)
    assert keys[examples][kinds].tolist() == values
    assert len(distinct(keys << 32)[0]) == len(set(keys << 32))


def test_the_files_have_the_declared_columns_and_one_row_group(tmp_path):
    tables = tallied([(7, "title", 16, [[(1, False), (2, True)]])])
    for table in ("terms", "keywords"):
        path = Staging(tmp_path).write_numbered(table, tables[table])
        assert pl.read_parquet(path).schema == schema(table)
        assert pq.read_metadata(path).num_row_groups == 1
