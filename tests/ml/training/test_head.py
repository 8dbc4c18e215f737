import numpy as np

from ml.training.calibration import choose_threshold
from ml.training.head import Head


def cloud(random, count, shift=0.0):
    """Twenty features tell the classes apart. A shift moves those and forty idle ones."""
    spoof = np.arange(count) % 2 == 1
    features = random.normal(0, 1, (count, 400)).astype(np.float32)
    features[:, :20] += 2 * spoof[:, None] - 1 + shift
    features[:, 20:60] += 3 * shift
    features[:, -1] = 1
    return features, spoof


def errors(head, features, spoof):
    return np.mean((features @ head.weights > 0) != spoof)


def test_a_refit_learns_a_new_camera_and_remembers_the_old_ones():
    random = np.random.default_rng(0)
    old, new = cloud(random, 4000), cloud(random, 200, shift=1.2)
    head = Head.blank(old[0], ridge=2000).refit(*old).remembering(old[0])
    refitted = head.refit(*new, weight=4)
    assert errors(head, *cloud(random, 1000, shift=1.2)) > 0.3
    assert errors(refitted, *cloud(random, 1000, shift=1.2)) < 0.02
    assert errors(refitted, *cloud(random, 1000)) < 0.02


def test_the_threshold_leans_towards_refusing_attacks():
    spoof = np.arange(20_000) % 2 == 1
    scores = np.random.default_rng(0).normal(2.0 * spoof - 1)
    assert -0.3 < choose_threshold(scores, spoof) < -0.05
