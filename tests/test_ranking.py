import numpy as np
import pytest
from bunrui.tasks.errors import BunruiError
from bunrui.tasks.paper.settings import parse_setting
from bunrui.tasks.paper.tuning import climb
from bunrui.tasks.scoring.ranking import best
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays


@given(arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 3)), st.integers(1, 8))
def test_best_agrees_with_sorting_each_row(scores, top):
    expected = [
        (document, rank, category, row[category])
        for document, row in enumerate(scores)
        for rank, category in enumerate(np.argsort(-row, kind="stable")[:top], 1)
        if row[category] > 0
    ]
    assert best(scores, top).rows() == expected


def climbed(figures, start):
    tried = []

    def measure(settings):
        tried.append(settings["x"])
        return np.array(figures[settings["x"]])

    return climb({"x": start}, {"x": list(figures)}, measure, lambda settings: settings["x"])["x"], tried


def test_climbing_goes_both_ways_stops_at_a_fall_and_measures_nothing_twice():
    figures = {1: [0.5], 2: [0.6], 3: [0.4], 4: [0.3], 5: [0.2], 6: [0.9]}
    assert climbed(figures, start=4) == (2, [5, 4, 3, 2, 1])


def test_a_gain_within_its_standard_error_changes_nothing():
    assert climbed({1: [0.5, 0.5, 0.5, 0.5], 2: [0.9, 0.2, 0.9, 0.2]}, start=1)[0] == 1
    assert climbed({1: [0.5, 0.5, 0.5, 0.5], 2: [0.6, 0.5, 0.6, 0.5]}, start=1)[0] == 2


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("t", "200", 200),
        ("upper_t", "none", None),
        ("c", "0.5", 0.5),
        ("staging", "none", "none"),
        ("manual_cap", "0", 0),
    ],
)
def test_settings_are_parsed(name, text, value):
    assert parse_setting(name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t", "49"),
        ("c", "0"),
        ("c", "none"),
        ("c", "nan"),
        ("gazette_cap", "-1"),
        ("gazette_cap", "inf"),
        ("keep", "1.5"),
        ("staging", "3"),
        ("cap", "1"),
    ],
)
def test_a_bad_setting_is_named(name, text):
    with pytest.raises(BunruiError, match=name):
        parse_setting(name, text)
