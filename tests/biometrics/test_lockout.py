from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from biometrics import expiry, lockout
from biometrics.lockout import Counter, LockedOut, TriesInFlight, Try, reserve
from biometrics.models import Factor, Lockout, User

pytestmark = pytest.mark.django_db

FACE = Counter.of("ada", Factor.FACE, "here")
PASSWORD = Counter.of("ada", Factor.PASSWORD, "here")


@pytest.fixture(autouse=True)
def wait(monkeypatch):
    """Stop the clock, and move it on by so many seconds."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda seconds: now.append(now[-1] + timedelta(seconds=seconds))


def refusal(counter):
    with pytest.raises(LockedOut) as caught:
        reserve(counter, patience=0)
    return caught.value


def fail(counter, times):
    for _ in range(times):
        reserve(counter).fail()


def waits_until_failure(last, counter, wait):
    fail(counter, 5)
    for _ in range(5, last):
        yield (seconds := refusal(counter).retry_after)
        wait(seconds)
        fail(counter, 1)


def test_the_wait_doubles_to_15_minutes_and_50_failures_turn_the_face_off(wait):
    assert list(waits_until_failure(50, FACE, wait)) == [30, 60, 120, 240, 480] + [900] * 40
    wait(10**7)
    assert refusal(FACE).retry_after is None
    lockout.reset("ADA")
    reserve(FACE)


def test_a_password_is_never_turned_off(wait):
    assert list(waits_until_failure(60, PASSWORD, wait))[-1] == 900


def test_factors_sources_and_subjects_count_apart():
    fail(FACE, 5)
    reserve(PASSWORD)
    reserve(Counter.of("ada", Factor.FACE, "there"))
    reserve(Counter.of("eve", Factor.FACE, "here"))
    assert refusal(FACE).retry_after == 30


def test_a_success_starts_the_count_again(wait):
    fail(FACE, 5)
    wait(30)
    reserve(FACE).succeed()
    fail(FACE, 5)
    assert refusal(FACE).retry_after == 30


def test_a_success_keeps_the_failures_that_ran_beside_it():
    owner, early, late = (reserve(FACE) for _ in range(3))
    early.fail()
    owner.succeed()
    late.fail()
    assert Lockout.objects.get().failures == 2


def test_a_try_given_back_neither_counts_nor_forgives(wait):
    fail(FACE, 5)
    wait(30)
    reserve(FACE).give_back()
    fail(FACE, 1)
    assert refusal(FACE).retry_after == 60


def test_after_a_wait_only_one_try_runs_at_a_time(wait):
    fail(FACE, 5)
    wait(30)
    reserve(FACE)
    assert isinstance(refusal(FACE), TriesInFlight)


def test_an_abandoned_try_becomes_a_failure(wait):
    for _ in range(5):
        reserve(FACE, lifetime=60)
    wait(70)
    assert refusal(FACE).retry_after == 20


def test_a_try_can_be_settled_elsewhere_and_only_once():
    reserved = reserve(FACE)
    Try(FACE, reserved.id).fail()
    reserved.succeed()
    reserved.fail()
    assert Lockout.objects.get().failures == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("settle", "admitted"), [(Try.fail, 5), (Try.succeed, 20)])
def test_parallel_tries_end_as_they_would_one_by_one(settle, admitted):
    def attempt(_):
        try:
            settle(reserve(FACE, patience=120))
        except LockedOut:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(20) as pool:
        assert sum(pool.map(attempt, range(20))) == admitted


def test_idle_password_counts_expire_alike_whether_or_not_the_name_exists(wait):
    user = User.objects.create_user("grace")
    face = Counter.of(user, Factor.FACE, "here")
    for counter in (Counter.of(user, Factor.PASSWORD, "here"), PASSWORD, face):
        fail(counter, 4)
    wait(23 * 3600)
    fail(Counter.of("eve", Factor.PASSWORD, "here"), 1)
    expiry.expire()
    assert Lockout.objects.count() == 4
    wait(3600)
    expiry.expire()
    assert sorted(Lockout.objects.values_list("factor", "failures")) == [
        ("face", 4),
        ("password", 1),
    ]


def test_an_unknown_name_is_not_stored_since_it_may_be_a_mistyped_password():
    fail(Counter.of("my secret phrase", Factor.PASSWORD, "here"), 1)
    assert "secret" not in Lockout.objects.get().subject
