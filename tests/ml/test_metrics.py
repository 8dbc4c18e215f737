import numpy as np
import pytest

from ml import metrics
from ml.det_plot import det_plot

GENUINE = np.array([1.0, 2, 3, 6])
IMPOSTOR = np.array([4.0, 5, 7, 8])


def test_a_score_at_the_threshold_is_accepted():
    assert metrics.false_accept_rate(IMPOSTOR, 4) == 0.25


def test_a_score_that_is_not_a_number_is_refused():
    assert metrics.false_accept_rate(np.array([np.nan]), 4) == 0


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("rate", "reached"), [(0, 0), (0.25, 0.25), (0.5, 0.25), (0.75, 0.75)])
def test_a_threshold_never_exceeds_its_rate_even_on_ties(dtype, rate, reached):
    scores = np.array([1, 2, 2, 3], dtype)
    accepting = metrics.threshold_at_false_accepts(scores, rate)
    assert metrics.false_accept_rate(scores, accepting) == reached


def test_the_equal_error_rate_of_two_normals_is_the_textbook_one():
    random = np.random.default_rng(0)
    rate = metrics.equal_error_rate(random.normal(0, 1, 50_000), random.normal(2, 1, 50_000))
    assert rate == pytest.approx(0.1587, abs=0.005)
    assert metrics.equal_error_rate(GENUINE, IMPOSTOR + 10) == 0


def test_the_curve_goes_on_past_the_worst_genuine_score():
    curve = metrics.det_curve(GENUINE, IMPOSTOR)
    assert np.interp(7.5, curve.thresholds, curve.false_accepts) == 0.75


def test_errors_that_cluster_in_groups_widen_the_interval():
    errors = np.arange(1000) < 100
    spread = metrics.rate_interval(errors, np.arange(1000) % 10)
    clustered = metrics.rate_interval(errors, np.arange(1000) // 100)
    assert clustered.low < spread.low < 0.1 < spread.high < clustered.high


def test_seeing_no_error_does_not_claim_there_are_none():
    assert metrics.rate_interval(np.zeros(100, bool), np.arange(100)).high > 0.03
    assert metrics.pair_rate_interval(np.zeros((5, 5)), 1 - np.eye(5)).high > 0.1


def test_a_curve_is_drawn_whatever_its_name():
    curves = {r"$\nonsense$": metrics.det_curve(GENUINE, IMPOSTOR)}
    assert b"<svg" in det_plot(curves, accepts="in", rejects="out", threshold=4)
