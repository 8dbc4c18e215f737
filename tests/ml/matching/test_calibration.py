from dataclasses import replace

import numpy as np
import pytest

from ml.matching import rebuild
from ml.matching.calibration import Adjustment, Calibration, TooLittleData
from ml.matching.embedders import RECIPES
from ml.matching.trials import run_trials
from ml.metrics import false_accept_rate
from tests.fixtures.matching import made_up_people

SHIPPED = Calibration.load("dlib")


@pytest.mark.parametrize("embedder", RECIPES)
def test_a_lower_rate_gives_a_tighter_threshold(embedder):
    thresholds = [Calibration.load(embedder).threshold(rate) for rate in (1e-5, 1e-4, 3e-4, 1e-2)]
    assert all(np.diff(thresholds) > 0)


@pytest.mark.parametrize("rate", [1e-6, 0.5, float("nan")])
def test_a_rate_beyond_the_calibration_is_refused(rate):
    with pytest.raises(ValueError, match="must be from"):
        SHIPPED.threshold(rate)


def test_calibrating_on_alike_people_restores_the_rate_for_others_like_them():
    people = made_up_people(600, 3, alike=0.6)
    adjustment = SHIPPED.adjusted_to(people[:300], 1e-3)
    scores = run_trials(SHIPPED.scorer, people[300:], 1, 1).impostor_distances()
    assert false_accept_rate(scores, SHIPPED.threshold(1e-3)) > 1e-2
    assert false_accept_rate(scores, SHIPPED.threshold(1e-3, adjustment)) < 2e-3


@pytest.mark.parametrize(("people", "photos"), [(1, 5), (100, 2), (20, 100), (300, 1)])
def test_too_few_people_or_photos_are_refused_with_how_many_it_takes(people, photos):
    with pytest.raises(TooLittleData, match="at least 143 people and 449 photos"):
        SHIPPED.adjusted_to(made_up_people(people, photos), 1e-4)


@pytest.mark.parametrize("offset", [-0.02, 0.02])
def test_beyond_what_it_measured_an_adjustment_only_tightens(offset):
    own = Adjustment([(1e-3, offset), (1e-2, offset)], SHIPPED.checksum)
    assert SHIPPED.threshold(1e-3, own) == SHIPPED.threshold(1e-3) + offset
    assert SHIPPED.threshold(1e-4, own) == SHIPPED.threshold(1e-4) + min(offset, 0)
    outdated = replace(own, checksum=0)
    assert SHIPPED.threshold(1e-3, outdated) == SHIPPED.threshold(1e-3) + min(offset, 0)


def test_a_rebuilt_calibration_loads_and_holds_for_several_photos(tmp_path):
    people = made_up_people(480, 3)
    rebuild.write_calibration("dlib", people, SHIPPED.scorer.strangers.samples[:200], tmp_path)
    built = Calibration.load("dlib", tmp_path)
    for case in ((1, 1), (2, 2), (3, 3)):
        scores = run_trials(built.scorer, people, *case).impostor_distances()
        assert 3e-4 < false_accept_rate(scores, built.threshold(1e-3)) < 1.2e-3
