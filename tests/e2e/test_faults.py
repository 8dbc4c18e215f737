"""Faults under load accept nobody wrongly, lose no log row, and pass without a restart."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest

from benchmarks.processes import workers_of
from tests.fixtures.site import Site
from tests.load import Load
from tests.services import fresh_state, until

CLIENTS = 6


@contextmanager
def loaded(site):
    with site.serve(2) as server:
        load = Load(server.url, site.key(), CLIENTS)
        with load.running():
            serves(load)
            yield server, load
            serves(load)
        # A row whose answer was lost is the safe way round, and there can be one for each client.
        assert 0 <= load.check_against_log() <= CLIENTS + load.statuses()[429]
        assert 500 not in load.statuses(), server.log.read_text()


def serves(load):
    seen = len(load.answers)
    until(lambda: sum(each.accepted for each in load.answers[seen:]) >= 3 * CLIENTS, 300)


def refuses(load):
    seen = load.statuses()[503]
    until(lambda: load.statuses()[503] >= seen + 2 * CLIENTS, 300)


@pytest.fixture
def shared(tmp_path, postgres, redis):
    return Site(tmp_path, variables=fresh_state(postgres.url, redis.url))


def test_killed_web_workers_are_replaced(tmp_path):
    with loaded(Site(tmp_path)) as (server, load):
        killed = workers_of(server)
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        until(lambda: load.statuses()[None] and len({*workers_of(server)} - {*killed}) == 2)


def test_verifying_goes_on_without_redis(shared, redis):
    with loaded(shared) as (server, load):
        redis.stop()
        serves(load)
        redis.start()
    assert load.statuses().keys() == {200} and "Redis failed" in server.log.read_text()


def test_without_postgresql_nobody_is_accepted_until_it_is_back(shared, postgres):
    with loaded(shared) as (server, load):
        postgres.stop()
        refuses(load)
        # A worker that starts now must not take the server down with it.
        os.kill(workers_of(server)[0], signal.SIGKILL)
        seen = len(load.answers)
        refuses(load)
        assert not any(each.accepted for each in load.answers[seen:])
        postgres.start()


@pytest.fixture
def small_disk(tmp_path):
    site = Site(tmp_path)
    site.home.mkdir()
    try:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", site.home], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs the right to mount a tmpfs")
    yield site
    subprocess.run(["umount", site.home], check=True)


def test_a_full_disk_refuses_until_there_is_room(small_disk):
    filler = small_disk.home / "filler"
    with loaded(small_disk) as (_, load):
        with suppress(OSError):
            filler.write_bytes(bytes(8 << 20))
        refuses(load)
        filler.unlink()
