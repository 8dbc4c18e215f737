from dataclasses import replace

import pytest

from tests.actors import ScriptedGate


@pytest.fixture
def scoring(pipeline):
    return lambda *scores: replace(pipeline, gate=ScriptedGate(scores))


@pytest.fixture
def gateless(scoring):
    return scoring(0.0)
