from typing import Any

from celery import signals
from django.db import OperationalError

from antispoof.celery_app import app
from antispoof.training import runs, supervision


@app.task
def train(run_id: int) -> None:
    if claim := runs.claim(run_id):
        try:
            supervision.carry_out(claim)
        except OperationalError:
            raise  # The database is away. Once it is back, the sweep starts the run again.
        except Exception as error:
            claim.end(runs.State.FAILED, error=f"{type(error).__name__}: {error}")
            raise


@app.task
def sweep() -> None:
    runs.sweep()


@app.task
def retrain_if_due() -> None:
    runs.start_if_due()


@signals.worker_shutting_down.connect
def _hand_back_the_run(**details: Any) -> None:
    supervision.stopping.set()
