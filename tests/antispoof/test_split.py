from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antispoof.training.split import TooLittleData, held_out_groups


def pictures(**groups):
    """Each group is given as (live, spoof) counts."""
    return [
        (group, label)
        for group, counts in groups.items()
        for label, count in zip(("live", "spoof"), counts, strict=True)
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("groups", "missing"),
    [
        ({}, "15 more live pictures.*15 more spoof pictures"),
        ({"a": (20, 0), "b": (20, 0)}, "Add 15 more spoof pictures"),
        ({"a": (10, 10), "b": (4, 10)}, "Add 1 more live picture\\."),
        ({"a": (20, 40), "b": (20, 0)}, "spoof pictures from a second person or recording"),
        ({"a": (40, 40), "b": (2, 2)}, "No split by person or recording"),
    ],
)
def test_too_little_data_is_refused_with_what_is_missing(groups, missing):
    with pytest.raises(TooLittleData, match=missing):
        held_out_groups(pictures(**groups))


def test_about_a_quarter_is_held_out_whatever_the_order():
    many = pictures(**{f"person-{number}": (6, 4) for number in range(20)})
    assert len(held_out_groups(many)) == 5
    assert held_out_groups(many) == held_out_groups(reversed(many))


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=6))
def test_a_split_is_found_whenever_one_exists(counts):
    groups = {str(number): each for number, each in enumerate(counts)}

    def suffices(held_out):
        sizes = Counter((group in held_out, label) for group, label in pictures(**groups))
        return all(sizes[True, k] >= 5 and sizes[False, k] >= 10 for k in ("live", "spoof"))

    try:
        assert suffices(held_out_groups(pictures(**groups)))
    except TooLittleData:
        subsets = ({g for g in groups if bits >> int(g) & 1} for bits in range(2 ** len(groups)))
        assert not any(map(suffices, subsets))
