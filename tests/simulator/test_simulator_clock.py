"""The rules that depend on time, tested with times that are given rather than waited for."""

from itertools import pairwise

import pytest

from novelq.simulator.cache import FIVE_MINUTES, ONE_HOUR, PromptCache
from novelq.simulator.calls import Block, Call
from novelq.simulator.pacing import first_token, schedule


def block(size, letter="a", seconds=FIVE_MINUTES):
    return Block(role="user", text=letter * 4 * size, cache_seconds=seconds)


def use(cache, *blocks, now, model="one"):
    """The tokens read and written by a call whose response begins a second after it arrives."""
    call = Call(model=model, blocks=list(blocks), settings="", max_tokens=None, streams=True)
    used = cache.use(call, now=now, begins=now + 1)
    return used.read, sum(used.written.values())


@pytest.mark.parametrize("pace", [1, 20])
def test_a_paced_reply_takes_a_second_and_then_sixty_tokens_a_second_in_few_pieces(pace):
    text = "".join(f"{number:04}" for number in range(4000))
    moments, pieces = zip(*schedule(text, pace), strict=True)

    assert "".join(pieces) == text
    assert first_token(pace) == 1 / pace
    assert moments[-1] == pytest.approx((1 + 4000 / 60) / pace)
    assert all(0.0499 < later - earlier < 0.06 for earlier, later in pairwise([first_token(pace), *moments]))


def test_an_unpaced_reply_is_all_due_at_once_in_a_few_pieces():
    assert [moment for moment, _ in schedule("word" * 4000, 0)] == [0] * 6
    assert schedule("", 0) == []


def test_an_entry_is_readable_only_once_the_first_response_has_begun():
    cache = PromptCache()

    assert [use(cache, block(2000), now=now) for now in [0, 0.5, 1]] == [(0, 2000), (0, 2000), (2000, 0)]


def test_an_entry_lasts_five_minutes_from_its_last_use():
    cache = PromptCache()

    assert [use(cache, block(2000), now=now)[0] for now in [0, 290, 580, 890]] == [0, 2000, 2000, 0]


def test_an_entry_can_be_kept_for_an_hour():
    cache = PromptCache()

    assert [use(cache, block(2000, seconds=ONE_HOUR), now=now)[0] for now in [0, 3000, 7000]] == [0, 2000, 0]


@pytest.mark.parametrize(("size", "read"), [(1023, 0), (1024, 1024)])
def test_a_short_prefix_is_not_cached(size, read):
    cache = PromptCache()
    use(cache, block(size), now=0)

    assert use(cache, block(size), now=5) == (read, 0)


def test_the_longest_exact_prefix_of_the_same_model_is_read_and_the_rest_written():
    cache = PromptCache()
    use(cache, block(2000), block(500, "b"), block(100, "c", seconds=0), now=0)

    assert use(cache, block(2000), block(500, "b"), block(100, "c", seconds=0), now=5) == (2500, 0)
    assert use(cache, block(2000), block(300, "d"), now=5) == (2000, 300)
    assert use(cache, block(2000, seconds=0), block(300, "e"), now=5) == (2000, 300)
    assert use(cache, block(2000, seconds=0), now=5) == (0, 0)
    assert use(cache, block(2001), block(500, "b"), now=5) == (0, 2501)
    assert use(cache, block(2000), now=5, model="two") == (0, 2000)
