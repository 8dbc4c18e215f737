from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest


class ScriptedGate:
    """Gives the scores it is told to, so that a test sees what the other checks do alone."""

    threshold = 0.5

    def __init__(self, scores):
        self.scores = cycle(scores)

    def spoof_score(self, sighting):
        return next(self.scores)

    def fuse(self, scores):
        return float(np.mean(scores))


@pytest.fixture
def scoring(pipeline):
    return lambda *scores: replace(pipeline, gate=ScriptedGate(scores))


@pytest.fixture
def gateless(scoring):
    return scoring(0.0)
