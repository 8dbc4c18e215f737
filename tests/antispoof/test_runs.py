"""The bookkeeping of runs. Real workers and real training are in tests/e2e."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connections
from django.utils import timezone

from antispoof.models import Picture, TrainingRun
from antispoof.training import runs, supervision
from tests.fixtures.staff import audited, enough_labels, stored

pytestmark = pytest.mark.django_db
RUNS = "/admin/antispoof/trainingrun/"


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(runs, "_send", messages.append)
    return messages


@pytest.fixture
def run():
    enough_labels()
    return runs.start("admin")


def state_of(run):
    run.refresh_from_db()
    return run.state


def fall_silent():
    TrainingRun.objects.update(heartbeat_at=timezone.now() - runs.SILENCE)


def test_the_dataset_is_frozen_and_split_by_group(run):
    stored("live")
    Picture.objects.update(label="spoof")
    assert run.entries.filter(label="live").count() == run.entries.filter(label="spoof").count()
    assert run.sizes == {"training": {"live": 10, "spoof": 10}, "held_out": {"live": 5, "spoof": 5}}
    assert run.entries.values("picture__group", "held_out").distinct().count() == 6


def test_too_little_data_is_refused_in_the_admin_and_on_the_command_line(admin):
    assert "15 more spoof pictures" in admin.post("/admin/runs/start", follow=True).text
    with pytest.raises(CommandError, match="15 more live pictures"):
        call_command("retrain")
    assert not TrainingRun.objects.exists()


def test_without_tensorflow_the_page_says_how_to_add_it(admin, monkeypatch):
    monkeypatch.setattr(runs, "find_spec", lambda name: None)
    assert "facegate[train]" in admin.get(RUNS).text


def test_only_one_run_is_under_way_until_it_is_cancelled(admin, run, sent):
    with pytest.raises(runs.CannotStart, match="under way"):
        runs.start("admin")
    claim = runs.claim(run.pk)
    admin.post(f"/admin/runs/{run.pk}/cancel")

    assert not claim.end("finished")
    assert state_of(run) == "cancelled"
    assert audited() == [("the-admin", "cancel_run")]
    second = runs.start("admin")
    assert sent == [run.pk, second.pk]


@pytest.mark.django_db(transaction=True)
def test_a_task_delivered_many_times_is_claimed_once(run):
    def deliver(_):
        try:
            return runs.claim(run.pk)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        assert len([claim for claim in pool.map(deliver, range(8)) if claim]) == 1


def test_a_silent_worker_loses_its_run_and_can_write_no_more(run, sent):
    first = runs.claim(run.pk)
    runs.sweep()
    assert (state_of(run), sent) == ("running", [run.pk])

    fall_silent()
    runs.sweep()
    assert (state_of(run), sent) == ("queued", [run.pk] * 2)
    second = runs.claim(run.pk)
    assert not first.end("finished")
    assert second.update(stage="Training")


def test_a_run_that_keeps_killing_its_worker_fails(run):
    for _ in range(runs.MOST_CRASHES):
        assert runs.claim(run.pk)
        fall_silent()
        runs.sweep()
    assert state_of(run) == "failed"


def test_a_run_whose_pictures_were_erased_fails_with_that_cause(run):
    Picture.objects.filter(group="live-0").delete()
    supervision.carry_out(runs.claim(run.pk))
    assert state_of(run) == "failed"
    assert "erased" in run.error


def test_the_schedule_waits_for_enough_new_labels(settings):
    enough_labels()
    for after in (0, 31):
        settings.FACEGATE_RETRAIN_AFTER = after
        assert runs.start_if_due() is None

    settings.FACEGATE_RETRAIN_AFTER = 30
    runs.cancel(runs.start_if_due().pk)
    assert runs.start_if_due() is None
