"""The states of a run. Every change is one conditional UPDATE, so any may race with any other."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from antispoof.models import DatasetEntry, Picture, TrainingRun
from antispoof.training import datasets
from antispoof.training.split import TooLittleData

State = TrainingRun.State
SILENCE = timedelta(seconds=30)
MOST_CRASHES = 3
NEEDS_EXTRA = "Training needs TensorFlow. Add it with: pip install 'facegate[train]'"

log = logging.getLogger(__name__)


class CannotStart(Exception):
    pass


def has_train_extra() -> bool:
    return find_spec("tensorflow") is not None


def plan() -> list[DatasetEntry]:
    """The dataset that a run would get now. Raises CannotStart."""
    # With Redis, the worker may be another host, which answers for itself.
    if settings.EMBEDDED_BROKER and not has_train_extra():
        raise CannotStart(NEEDS_EXTRA)
    try:
        return datasets.plan()
    except TooLittleData as error:
        raise CannotStart(str(error)) from error


def start(started_by: str) -> TrainingRun:
    """Freeze the dataset and queue a run. Raises CannotStart."""
    entries = plan()
    try:
        with transaction.atomic():
            run = TrainingRun.objects.create(started_by=started_by, sizes=datasets.sizes(entries))
            for entry in entries:
                entry.run = run
            DatasetEntry.objects.bulk_create(entries)
    except IntegrityError as error:
        raise CannotStart("Another run is under way, or a picture was just erased.") from error
    _send(run.pk)
    return run


def start_if_due() -> TrainingRun | None:
    labelled = Picture.objects.labelled()
    if last := TrainingRun.objects.only("created_at").first():
        labelled = labelled.filter(labelled_at__gt=last.created_at)
    if not 0 < settings.FACEGATE_RETRAIN_AFTER <= labelled.count():
        return None
    try:
        return start("schedule")
    except CannotStart as reason:
        log.info("No scheduled run: %s", reason)
        return None


def cancel(run_id: int) -> bool:
    under_way = TrainingRun.objects.filter(pk=run_id, state__in=TrainingRun.UNDER_WAY)
    return bool(under_way.update(state=State.CANCELLED, ended_at=timezone.now()))


@dataclass(frozen=True)
class Claim:
    """One worker's right to a run. A cancellation or a newer claim voids it."""

    run_id: int
    number: int

    def update(self, **fields: Any) -> bool:
        """Also the heartbeat. False if the claim is void."""
        return bool(self.row().update(heartbeat_at=timezone.now(), **fields))

    def end(self, state: str, **fields: Any) -> bool:
        return self.update(state=state, ended_at=timezone.now(), **fields)

    def release(self) -> None:
        """Put the run back in the queue. The next sweep sends it."""
        self.update(state=State.QUEUED)

    def row(self) -> QuerySet[TrainingRun]:
        return TrainingRun.objects.filter(pk=self.run_id, state=State.RUNNING, claims=self.number)


def claim(run_id: int) -> Claim | None:
    """Of any number of deliveries, one gets the run."""
    queued = TrainingRun.objects.filter(pk=run_id, state=State.QUEUED)
    for claims in queued.values_list("claims", flat=True):
        fresh = {"heartbeat_at": timezone.now(), "stage": "Starting", "fraction": 0, "losses": []}
        if queued.filter(claims=claims).update(state=State.RUNNING, claims=claims + 1, **fresh):
            return Claim(run_id, claims + 1)
    return None


def count_crash(runs: QuerySet[TrainingRun]) -> None:
    """Queue these again, but not for ever: a run may be what kills its worker."""
    runs.filter(crashes__gte=MOST_CRASHES - 1).update(
        state=State.FAILED,
        ended_at=timezone.now(),
        crashes=MOST_CRASHES,
        error=f"Its process was killed {MOST_CRASHES} times. The host may be short of memory.",
    )
    runs.update(state=State.QUEUED, crashes=F("crashes") + 1)


def sweep() -> None:
    """Take runs back from silent workers, and send whatever waits: brokers lose messages."""
    overdue = timezone.now() - SILENCE
    count_crash(TrainingRun.objects.filter(state=State.RUNNING, heartbeat_at__lt=overdue))
    for run_id in TrainingRun.objects.filter(state=State.QUEUED).values_list("pk", flat=True):
        _send(run_id)


def _send(run_id: int) -> None:
    from antispoof.tasks import train  # Web workers load Celery only if they start a run.

    try:
        train.apply_async((run_id,), retry=False)
    except Exception as error:  # Each broker has its own exceptions.
        log.warning("Run %s waits for the broker: %s", run_id, error)
