"""This process's models, loaded on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from antispoof import serving
from biometrics import matching
from ml.match import Matcher
from ml.pipeline import Pipeline

QUEUE_SECONDS = 20

_slot = threading.RLock()


class Overloaded(Exception):
    """The inference slot did not come free in time."""


def pipeline() -> Pipeline:
    """With the active gate. Ask once for each decision, since a promotion may come between."""
    return serving.active.get()


def matcher(embedder: str) -> Matcher:
    return matching.matcher(embedder)


def active_matcher() -> Matcher:
    """The matcher for new templates. A stored one is checked by the embedder that made it."""
    return matcher(matching.active_embedder())


def load() -> None:
    """Have the models ready. Raises ModelUnavailable."""
    pipeline()
    active_matcher()


@contextmanager
def inference_slot() -> Iterator[None]:
    """Let one thread of a worker decode and infer at a time. The holder may enter again.

    The others only move bytes, so a slow upload holds up nobody and memory stays bounded.
    Reserve a try before entering: waiting for one inside would block whoever holds it.
    """
    if not _slot.acquire(timeout=QUEUE_SECONDS):
        raise Overloaded
    try:
        yield
    finally:
        _slot.release()
