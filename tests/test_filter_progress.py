"""What the judgements of earlier lists show, worked by hand."""

import polars as pl
import pytest
from bunrui.tasks.filtering.progress import progress_of
from bunrui.tasks.filtering.spot_checks import spot_checked, with_spot_checks
from hypothesis import given
from hypothesis import strategies as st

OUTCOMES = {"r": True, "n": False, ".": None}


def listing(outcomes, step=1, first=0, **columns):
    """A list of the applications from `first` on, with a letter for each: relevant, noise or still unjudged."""
    rows = pl.DataFrame({"is_relevant": [OUTCOMES[letter] for letter in outcomes]}, {"is_relevant": pl.Boolean})
    place = pl.int_range(pl.len())
    given = {"step": step, "first_step": 1, "is_judged": False, "listed": pl.lit(None, pl.String)}
    return rows.with_columns(application=(place + first).cast(pl.String), **{"turn": place + 1} | given | columns)


def progress(outcomes, **columns):
    rows = listing(outcomes, **columns)
    return progress_of(rows, rows, 0.95)


def test_a_long_run_of_noise_read_in_turn_allows_a_stop():
    found = progress("r" * 19 + "n" * 40 + "." * 10)
    assert (found.stop.is_reached, found.in_turn, found.out_of_turn) == (True, 59, 0)
    assert found.stop.confidence == pytest.approx(1 - 10 / 50 * 9 / 49)


def test_noise_below_an_unjudged_row_is_no_evidence():
    found = progress("r" * 19 + "." * 10 + "n" * 40)
    assert (found.stop.is_reached, found.in_turn, found.out_of_turn) == (False, 19, 40)


def test_a_relevant_row_counts_against_stopping_wherever_it_was_picked():
    assert not progress("r" * 19 + "n" * 40 + "." * 9 + "r").stop.is_reached


def test_a_list_of_the_searchs_poorest_part_is_no_evidence():
    applications = listing("r" * 19 + "." * 10 + "n" * 40)
    assert progress_of(applications, applications.tail(40), 0.95).in_turn == 0


def test_what_was_read_says_nothing_of_later_arrivals():
    assert progress("r" * 19 + "n" * 40 + "." * 10, first_step=pl.col("is_relevant").is_null() + 1) is None


def test_a_row_stands_where_it_was_last_handed_out():
    applications = listing("r" * 20 + "n" * 40 + "." * 10)
    history = pl.concat([applications, listing("r", step=2)])
    assert progress_of(applications, applications, 0.95).stop.is_reached
    assert not progress_of(applications, history, 0.95).stop.is_reached


@given(st.text("rn.", min_size=1, max_size=60))
def test_only_the_judged_top_of_a_list_and_relevant_rows_count(outcomes):
    top, _, rest = outcomes.partition(".")
    found = progress(outcomes)
    assert (found.in_turn if found else None) == (len(top) + rest.count("r") if "r" in outcomes else None)


@pytest.mark.parametrize(("skipped", "drawn"), [(3, 3), (50, 5), (400, 12), (5000, 30)])
def test_the_sample_is_small_among_the_skipped_and_the_same_in_any_order(skipped, drawn):
    rows = listing("." * (20 + skipped) + "n" * 20, read=pl.int_range(pl.len()) < 20)
    samples = [
        set(with_spot_checks(given, name).filter("spot_check")["application"].cast(int))
        for given, name in ((rows, "a"), (rows.reverse(), "a"), (rows, "b"))
    ]
    assert len(samples[0]) == drawn
    assert samples[0] <= set(range(20, 20 + skipped))
    assert samples[0] == samples[1]
    assert (samples[0] == samples[2]) == (skipped == drawn)


def checked(read, sample, others, **columns):
    place = pl.int_range(pl.len())
    is_drawn = place.is_between(len(read), len(read + sample), "left")
    return listing(read + sample + "." * others, read=place < len(read), relevant=False, spot_check=is_drawn, **columns)


def test_each_spot_check_stands_for_its_lists_share_of_the_skipped():
    assert spot_checked(checked("r" * 30, ".....", 95)) is None
    history = pl.concat([checked("r" * 30, "rnnn.", 95), checked("r" * 20 + "nn", "nnnnn", 5, step=2, first=500)])
    checks = spot_checked(history)
    assert (checks.judged, checks.relevant, checks.recall) == (9, 1, 50 / (50 + 100 / 4))
    # One in nine is at least 1 - 0.8 ** (1 / 9) with 80% confidence.
    assert checks.recall_at_most == pytest.approx(50 / (50 + 25 * 9 * (1 - 0.8 ** (1 / 9))))


@pytest.mark.parametrize("sample", ["nnnnn", "....."])
def test_a_skipped_row_that_is_judged_relevant_is_a_miss_though_it_was_not_drawn(sample):
    place = pl.int_range(pl.len())
    marks = {"read": place < 14, "relevant": False, "spot_check": place.is_between(14, 18)}
    checks = spot_checked(listing("r" * 14 + sample + "r" * 16 + "." * 50, **marks))
    assert (checks.relevant, checks.others, checks.recall, checks.recall_at_most) == (0, 16, 14 / 30, 14 / 30)
