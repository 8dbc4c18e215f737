"""The frames on which no candidate may regress."""

import math

from ml.datasets import Example
from ml.evaluation.reference import reference_examples
from ml.pipeline import Pipeline

# A factor on the odds, to either side of the threshold.
CLOSE_CALL = math.e


def clear_cases(shipped: Pipeline) -> list[Example]:
    """Leave out the close calls, which any retraining tips one way or the other.

    The shipped gate decides which those are, so the set stays the same from run to run, and
    small steps can't add up unseen.
    """
    odds = shipped.gate.threshold / (1 - shipped.gate.threshold)
    low, high = (each / (1 + each) for each in (odds / CLOSE_CALL, odds * CLOSE_CALL))
    scored = ((each, shipped.screen([each.image]).spoof_score) for each in reference_examples())
    return [each for each, score in scored if score is not None and not low < score < high]
