"""Any order of tries, outcomes and waits keeps the lock-out's promises."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from biometrics import lockout
from biometrics.models import Factor, Lockout

COUNTER = lockout.Counter.of("ada", Factor.FACE, "here")
LIFETIME = 60
WAITS = st.sampled_from([1, 29, 31, 61, 900])


def steps(*outcomes):
    settle = st.tuples(st.sampled_from(outcomes), st.integers(1, 6))
    return st.lists(st.just("reserve") | WAITS | settle, min_size=30, max_size=80)


def play(script):
    """Yields the time of each admitted try, and the row as it was then. Tries settle repeatedly."""
    lockout.reset("ada")
    start, elapsed, tries = timezone.now(), 0, []
    with patch.object(timezone, "now", lambda: start + timedelta(seconds=elapsed)):
        for step in script:
            if isinstance(step, int):
                elapsed += step
            elif step == "reserve":
                try:
                    tries.append(lockout.reserve(COUNTER, lifetime=LIFETIME, patience=0))
                except lockout.LockedOut as refusal:
                    assert refusal.retry_after is None or 0 < refusal.retry_after <= 900
                else:
                    yield elapsed, Lockout.objects.get()
            elif tries:
                getattr(tries[-min(step[1], len(tries))], step[0])()


@pytest.mark.django_db
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(steps("fail"))
def test_without_a_success_only_five_guesses_are_free(script):
    times = [time for time, _ in play(script)]
    for number in range(5, len(times)):
        assert times[number] - times[number - 1] >= min(30 * 2 ** (number - 5), 900)


@pytest.mark.django_db
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(steps("fail", "succeed", "give_back"))
def test_no_mix_of_outcomes_opens_more_tries_or_counts_one_twice(script):
    for earlier, (_, row) in enumerate(list(play(script))):
        assert len(row.open_tries) == 1 or row.failures + len(row.open_tries) <= 5
        assert row.failures <= row.total_failures <= earlier + 1 - len(row.open_tries)
