"""Celery's worker and beat, embedded: its launcher would import from the working directory."""

import fcntl
import os
import socket
import sqlite3
import warnings
from contextlib import closing

from celery.exceptions import SecurityWarning
from django.conf import settings
from kombu import Queue

import antispoof.tasks  # noqa: F401
import biometrics.tasks  # noqa: F401
from antispoof.celery_app import app

# Threads suffice, because training has a process of its own. One follows it; the others tidy up.
THREADS = 3


def run_worker() -> None:
    _prepare_broker()
    # It is about pickled messages, which are refused, and names an option that we don't have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)
    app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        pool_cls="threads",
        concurrency=THREADS,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def run_beat() -> None:
    _prepare_broker()
    app.Beat(scheduler_cls="celery.beat:Scheduler", quiet=True, redirect_stdouts=False).run()


@app.task
def trim_broker() -> None:
    """The embedded broker only hides a message once it is delivered."""
    if settings.EMBEDDED_BROKER:
        with closing(sqlite3.connect(settings.EMBEDDED_BROKER, timeout=20)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")


def _prepare_broker() -> None:
    """Kombu creates its tables on first use, and fails if another process is doing the same."""
    if settings.EMBEDDED_BROKER:
        with (settings.FACEGATE_HOME / "prepare.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with app.connection_for_write() as connection:
                Queue(app.conf.task_default_queue).bind(connection.default_channel).queue_declare()
