"""Prometheus metrics, summed over a host's workers. Without a token none are collected."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from shutil import rmtree
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_save
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from biometrics.models import Attempt

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Instruments:
    def __init__(self) -> None:
        # The library chooses between one process and several when it is imported.
        from prometheus_client import Counter, Histogram

        counter = partial(Counter, namespace="facegate", registry=None)
        seconds = partial(Histogram, namespace="facegate", registry=None, buckets=BUCKETS)
        self.requests = counter("requests", "Answered requests", ["route", "status"])
        self.request_seconds = seconds("request_seconds", "Time in the application", ["route"])
        self.attempts = counter("attempts", "Logged attempts", ["kind", "reason"])
        self.stage_seconds = seconds("stage_seconds", "Time in a stage of an attempt", ["stage"])


_instruments: Instruments | None = None


@contextmanager
def collected() -> Iterator[None]:
    """Enter before forking the workers."""
    global _instruments
    if not settings.FACEGATE_METRICS_TOKEN:
        yield
        return
    # The counters are mapped files, and a write to one on a full disk would kill the worker.
    folder = tempfile.mkdtemp(prefix="facegate-metrics-", dir=settings.MEMORY_FOLDER)
    owner = os.getpid()
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
    _instruments = Instruments()
    post_save.connect(_on_attempt, Attempt)
    try:
        yield
    finally:
        # Workers leave through this block too.
        if os.getpid() == owner:
            rmtree(folder, ignore_errors=True)


def count_request(route: str, status: int, seconds: float | None = None) -> None:
    if _instruments:
        _instruments.requests.labels(route, status).inc()
        if seconds is not None:
            _instruments.request_seconds.labels(route).observe(seconds)


@require_safe
@never_cache
def show(request: HttpRequest) -> HttpResponse:
    expected = f"Bearer {settings.FACEGATE_METRICS_TOKEN}"
    if not _instruments or not constant_time_compare(
        request.headers.get("Authorization", ""), expected
    ):
        raise Http404
    from prometheus_client import CollectorRegistry, generate_latest, multiprocess

    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)
    return HttpResponse(generate_latest(registry), "text/plain; version=0.0.4; charset=utf-8")


def _on_attempt(instance: Attempt, created: bool, **details: Any) -> None:
    if created:
        transaction.on_commit(partial(_count_attempt, instance), robust=True)


def _count_attempt(attempt: Attempt) -> None:
    assert _instruments
    _instruments.attempts.labels(attempt.kind, attempt.reason).inc()
    for stage, milliseconds in attempt.timings.items():
        _instruments.stage_seconds.labels(stage).observe(milliseconds / 1000)
