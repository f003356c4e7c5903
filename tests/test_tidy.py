"""Compaction, clean-up, and the rewriting of files."""

import math
import random
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest
from bunrui.tasks.errors import LakeError
from bunrui.tasks.lake import compaction
from bunrui.tasks.lake.cleanup import remove_expired
from bunrui.tasks.lake.compaction import MOST_SMALL_FILES, groups_to_merge
from bunrui.tasks.lake.connections import connect
from bunrui.tasks.lake.rewriting import remove_rows
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.snapshot import Live, current_snapshot
from bunrui.tasks.lake.staging import frame
from bunrui.tasks.lake.tables import TABLES
from bunrui.tasks.lake.terms import locate_terms, read_term_counts
from bunrui.tasks.lake.tidy import tidy
from bunrui.tasks.lake.views import AS_STORED, MODELS
from hypothesis import given
from hypothesis import strategies as st
from kills import strays
from samples import ask, record

NOW = datetime.now(UTC)


def after(days):
    return NOW + timedelta(days)


def publish(lake, version, now=NOW, keeping=0):
    """Returns the version's one file."""
    with open_run(lake, "test", create=True) as run:
        snapshot = run.snapshot
        versions = [*snapshot.earlier.get("s", []), *snapshot.live.values()]
        snapshot.earlier["s"], snapshot.live["s"] = versions[len(versions) - keeping :], Live(version)
        run.add([run.staging.write("catalogue", frame("catalogue", [{"version": version}]))], to=snapshot.live["s"])
        run.commit(now)
    return snapshot.paths("catalogue")[0]


def add_texts(lake, text_ids, chance):
    with open_run(lake, "test", create=True) as run:
        words = [
            (text_id, f"語{word}") for text_id in text_ids for word in chance.sample(range(50), chance.randint(0, 9))
        ]
        counted = {"field": "title", "is_compound": False, "occurrences": 1, "rules": 1}
        terms = run.staging.write("terms", frame("terms", [{"text_id": t, "term": w} | counted for t, w in words]))
        run.add([terms])
        run.write("keywords", frame("keywords", [{"text_id": t, "keyword": w, "weight": 3} for t, w in words]))
        run.write("texts", frame("texts", [{"text_id": t, "keywords": 1, "terms_file": terms.name} for t in text_ids]))
        documents = [record(t, doc_id=f"D{t % 40}", title=f"題{t}", fi=["H01M4/02"], title_digest=t) for t in text_ids]
        run.write("records", frame("records", documents))
        run.commit()


def rows_of(lake, views):
    with connect(current_snapshot(lake)) as db:
        columns = "columns(lambda name: name != 'terms_file')"
        return {view: db.execute(f"select {columns} from {view}").fetchall() for view in views}


def terms_by_their_files(lake, text_ids):
    found = []
    with connect(snapshot := current_snapshot(lake)) as db:
        for path in locate_terms(db, snapshot, ids := pl.Series(sorted(text_ids))):
            counts = read_term_counts(path, ids.to_numpy())
            found += zip(ids.gather(counts.texts), counts.terms.gather(counts.term_places), strict=True)
    return sorted(found)


def test_a_file_goes_seven_days_after_it_was_superseded_whatever_its_age(lake):
    first = publish(lake, 1, after(-100))
    second = publish(lake, 2, NOW)
    copy = Path(shutil.copytree(lake, "copy", copy_function=shutil.copy)).resolve()  # with new times
    for root in (lake, copy):
        assert tidy(root, after(6.9)).removed_files == 0
        assert tidy(root, after(7.1)).removed_files == 2
        assert [path.name for path in (root / "catalogue").iterdir()] == [second.name]
        assert [path.name for path in (root / "snapshots").iterdir()] == ["00000002.json"]
    assert not first.exists()


def test_kept_versions_and_the_users_files_stay(lake):
    files = [publish(lake, version, keeping=version > 1) for version in (1, 2, 3)]
    own = [lake / "notes.txt", Path(shutil.copy(files[0], files[0].with_stem(files[0].stem[:-8] + "0" * 8)))]
    own[0].touch()
    tidy(lake, after(1000))
    assert [path.exists() for path in [*files, *own]] == [False, True, True, True, True]


def test_any_run_clears_what_has_expired(lake):
    files = [publish(lake, version, after(days)) for version, days in enumerate([-30, -8, -6, 0])]
    assert [path.exists() for path in files] == [False, True, True, True]
    assert strays(lake) == set()


def test_a_file_that_cannot_be_removed_is_left_for_the_next_time(lake):
    old = publish(lake, 1)
    publish(lake, 2)
    old.unlink()
    old.mkdir()  # which unlink refuses, as Windows does an open file
    assert remove_expired(current_snapshot(lake), after(8)).left == [f"catalogue/{old.name}"]
    publish(lake, 3)
    old.rmdir()
    old.touch()
    tidy(lake, after(8))
    assert not old.exists()


def test_a_report_goes_a_month_after_the_next_of_its_kind(lake):
    reports = []
    for command, subject in [("rebuild", "a"), ("rebuild", "a"), ("rebuild", "b"), ("classify", "a")]:
        with open_run(lake, command, create=True) as run:
            reports.append(run.write_report(subject, "# Report"))
            run.commit()
    tidy(lake, after(29))
    assert all(path.exists() for path in reports)
    tidy(lake, after(31))
    assert [path.exists() for path in reports] == [False, True, True, True]


@pytest.mark.parametrize("seed", range(3))
def test_merging_changes_no_view(lake, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(compaction, "FULL_NUMBERED_BYTES", chance.choice([5_000, 1 << 20]))
    text_ids = chance.sample(range(1, 1000), 100)
    for night in range(chance.randint(9, 12)):
        add_texts(lake, text_ids[night * 8 : night * 8 + chance.randint(1, 8)], chance)
    stored = [f"stored_{table}" for table in TABLES if table != "runs"]
    views = [view for view in (*MODELS, *AS_STORED) if view != "runs"]
    in_order, resolved, terms = rows_of(lake, stored), rows_of(lake, views), terms_by_their_files(lake, text_ids)

    assert tidy(lake).merged_files >= 36
    assert rows_of(lake, stored) == in_order
    for view, rows in rows_of(lake, views).items():
        assert sorted(rows, key=str) == sorted(resolved[view], key=str), view
    assert terms_by_their_files(lake, text_ids) == terms != []
    for path in current_snapshot(lake).paths("terms"):
        metadata = pq.read_metadata(path)
        assert (metadata.num_row_groups, metadata.row_group(0).column(2).has_dictionary_page) == (1, True)
    assert tidy(lake, after(8)).merged_files == 0
    assert strays(lake) == set()


def test_a_merged_lake_suggests_the_same(invented, bunrui, monkeypatch):
    before = bunrui("suggest", "水素の燃料電池").out
    monkeypatch.setattr(compaction, "MOST_SMALL_FILES", 1)
    assert "Merged 0" not in bunrui("tidy").out
    assert bunrui("suggest", "水素の燃料電池").out == before
    assert "each is as it was published" in bunrui("status", "--check").out


def test_damage_is_not_merged_out_of_sight(lake):
    for text_id in range(9):
        add_texts(lake, [text_id], random.Random(0))
    first, second, *_ = current_snapshot(lake).paths("records")
    first.write_bytes(second.read_bytes())
    with pytest.raises(LakeError, match=first.name):
        tidy(lake)


@given(st.integers(0, 999), st.sampled_from([10, 1_000, 100_000]))
def test_files_stay_few_and_a_row_is_rewritten_seldom(seed, largest):
    chance, full, sizes, rewritten = random.Random(seed), 50_000, [], 0
    for _ in range(365):
        sizes.append(chance.randint(1, largest))
        for group in reversed(list(groups_to_merge(sizes, full))):
            merged = [sizes[place] for place in group]
            assert (len(group) > 1, max(merged) < full, group[-1] - group[0]) == (True, True, len(group) - 1)
            sizes[group[0] : group[-1] + 1] = [sum(merged)]
            rewritten += sum(merged)
    assert rewritten <= sum(sizes) * math.log2(365)
    assert len(sizes) <= 2 * sum(sizes) / full + MOST_SMALL_FILES + 2


def test_readings_go_with_their_classifier(lake):
    with open_run(lake, "test", create=True) as run:
        run.snapshot.filters["topic"] = live = Live(1)
        run.add([weights := run.staging.write_weights(b"new")], to=live)
        run.write("readings", frame("readings", [{"classifier": "old"}, {"classifier": weights.name}]))
        run.commit()
    tidy(lake)
    assert ask(lake, "select classifier from stored_readings") == [(weights.name,)]


def test_removed_rows_are_in_no_file_once_expired(lake):
    for text_ids in ([1, 2], [3], [4]):
        add_texts(lake, text_ids, random.Random(text_ids[0] + 4))
    terms, untouched = terms_by_their_files(lake, range(5)), current_snapshot(lake).paths("terms")[-1]
    with open_run(lake, "test") as run:
        for table in ("terms", "texts"):
            remove_rows(run, table, pl.col("text_id").is_in([1, 3]))
        run.commit()
    assert remove_expired(current_snapshot(lake), after(8)).left == []

    remaining = [(text_id, term) for text_id, term in terms if text_id in (2, 4)]
    assert terms_by_their_files(lake, range(5)) == remaining != terms
    dictionaries = (pq.read_table(path, read_dictionary=["term"])["term"] for path in (lake / "terms").iterdir())
    spelled = {term for column in dictionaries for chunk in column.chunks for term in chunk.dictionary.to_pylist()}
    assert spelled == {term for _, term in remaining}
    assert untouched.exists()
