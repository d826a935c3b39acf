from collections import Counter
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from pauta.ml.windows import covered, cut_windows


@st.composite
def layouts(draw):
    size = draw(st.integers(2, 510))
    return draw(st.integers(1, 3000)), size, draw(st.integers(0, size))


def test_the_papers_example_gives_t1_to_t4_t4_to_t7_and_t7_to_t10():
    windows = cut_windows(10, size=4, overlap=2)
    assert [[token + 1 for token in window.tokens] for window in windows] == [[1, 2, 3, 4], [4, 5, 6, 7], [7, 8, 9, 10]]


def test_an_empty_text_has_no_windows():
    assert cut_windows(0, 510, 205) == []


@given(layouts())
def test_every_token_is_in_one_or_two_windows(layout):
    counts = Counter(token for window in cut_windows(*layout) for token in window.tokens)
    assert sorted(counts) == list(range(layout[0]))
    assert max(counts.values()) <= 2


@given(layouts())
def test_neighbours_share_half_the_overlap_and_only_the_last_window_is_short(layout):
    _, size, overlap = layout
    windows = cut_windows(*layout)
    for window, following in pairwise(windows):
        assert len(window.tokens) == size
        assert window.tokens.stop - following.tokens.start == overlap // 2
        assert following.tokens.stop > window.tokens.stop


@given(layouts())
def test_every_token_has_one_owner_which_contains_it(layout):
    windows = cut_windows(*layout)
    assert [token for window in windows for token in window.owns] == list(range(layout[0]))
    assert all(set(window.owns) <= set(window.tokens) for window in windows)


def test_bert_lstm_keeps_the_first_seven_and_last_eight_windows():
    assert covered(20, "ends") == [*range(7), *range(12, 20)]
    assert covered(15, "ends") == covered(15, "whole") == list(range(15))
    assert covered(3, "ends") == [0, 1, 2]
    assert covered(20, "first") == [0]
