import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from novelq.story import slips


@pytest.mark.parametrize(
    "pattern", [slips._CHAPTER_TALK, slips._LOOSE_TALK, slips._JARGON], ids=["talk", "loose", "jargon"]
)
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data())
def test_the_quick_look_passes_over_nothing_that_the_slow_ones_would_find(pattern, data):
    assert slips._HINT.search(data.draw(st.from_regex(pattern.pattern, fullmatch=True)).lower())
