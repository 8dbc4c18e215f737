"""This process's pipeline, which follows promotions and rollbacks without a restart."""

import math
import threading
import time

from antispoof import gates
from ml.locate import Locator
from ml.pipeline import Pipeline

RECHECK_SECONDS = 1


class ActivePipeline:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pipeline: Pipeline | None = None
        self._version: str | None = None
        self._checked_at = -math.inf

    def get(self) -> Pipeline:
        """Raises ModelUnavailable, and never falls back to a gate that has been retired."""
        with self._lock:
            now = time.monotonic()
            if self._pipeline is None or now - self._checked_at >= RECHECK_SECONDS:
                version = gates.promoted_version()
                if self._pipeline is None or version != self._version:
                    locator = self._pipeline.locator if self._pipeline else Locator.load()
                    self._pipeline, self._version = Pipeline(locator, gates.load(version)), version
                self._checked_at = now
            return self._pipeline

    def recheck(self) -> None:
        self._checked_at = -math.inf


active = ActivePipeline()
