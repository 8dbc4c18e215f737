import multiprocessing
import random
import time
from types import SimpleNamespace

import pytest

from biometrics import rate_limits
from tests.fixtures.api import Api, problem

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Stopped 20 s into a minute that no other test has used."""
    now = SimpleNamespace(seconds=random.randrange(10**9) * 60 + 20, monotonic=time.monotonic)
    now.time = lambda: now.seconds
    monkeypatch.setattr(rate_limits, "time", now)
    return now


def test_each_key_has_its_own_limit_for_a_minute(api, settings, clock):
    settings.FACEGATE_KEY_RATE, settings.FACEGATE_ADDRESS_RATE = 3, 1
    answers = [api.get("/api/v1/attempts") for _ in range(4)]
    assert [answer.status_code for answer in answers[:3]] == [200] * 3
    assert problem(answers[3]) == (429, "rate_limited") and answers[3]["Retry-After"] == "40"
    assert Api().get("/api/v1/attempts").status_code == 200
    clock.seconds += 40
    assert api.get("/api/v1/attempts").status_code == 200


def test_guesses_at_keys_and_passwords_are_limited_by_address(client, settings):
    settings.FACEGATE_ADDRESS_RATE = 17
    assert client.post("/sign-in/", {"username": "ada", "password": "x"}).status_code == 200
    assert [client.get("/api/v1/attempts").status_code for _ in range(3)] == [401, 401, 429]
    page = client.get("/sign-in/", HTTP_ACCEPT="text/html", HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert page.status_code == 429 and "Too many requests" in page.text
    assert client.get("/sign-in/", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_an_ipv6_network_counts_as_one_address(client, settings):
    settings.FACEGATE_ADDRESS_RATE = 1
    senders = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")
    assert [client.get("/", REMOTE_ADDR=each).status_code for each in senders] == [200, 429, 200]


def test_no_count_is_lost_between_workers():
    counts = rate_limits.HostCounts()
    fork = multiprocessing.get_context("fork").Process
    workers = [fork(target=lambda: [counts.add("key", 1) for _ in range(500)]) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert counts.add("key", 0) == 2000


@pytest.mark.embedded
def test_hosts_count_together_in_redis_and_do_without_it(redis, monkeypatch):
    monkeypatch.setattr(rate_limits, "REDIS_TIMEOUT", 60)
    first, second = (rate_limits.SiteCounts(redis.url) for _ in range(2))
    assert [first.add("key", 1), second.add("key", 1)] == [1, 2]
    redis.stop()
    assert first.add("key", 1) == 0
