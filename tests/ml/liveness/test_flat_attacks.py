from collections import Counter
from itertools import cycle
from random import Random

from ml.liveness.outcome import Failure
from ml.liveness.plan import Plan
from ml.portraits import COLLINS, HOPPER
from tests.actors import FlatPhoto, flat_handlings, perform


def test_none_of_200_flat_photos_passes_the_movement_check(gateless, matcher):
    random, portraits, failures = Random(0), cycle([COLLINS, HOPPER, HOPPER]), Counter()
    for seed, handling in enumerate(flat_handlings(200, seed=0)):
        attacker = FlatPhoto(next(portraits), handling, seed)
        last = perform(attacker, gateless, matcher, Plan.draw(random), fps=2)[-1]
        failures[last.outcome.failure if last.outcome else "never started"] += 1
    print(failures)
    assert set(failures) <= {Failure.FLAT_MOTION, Failure.NO_TURN, Failure.WRONG_TURN}
    # Otherwise the attacks are too weak to test the relief: their noses never seemed to turn.
    assert failures[Failure.FLAT_MOTION] >= 60
