"""The frames on which no candidate may regress."""

from scipy.special import logit

from ml.datasets import Example
from ml.evaluation.reference import reference_examples
from ml.gate.model import sigmoid
from ml.pipeline import Pipeline

# In logits, to either side of the threshold. Attacks get less slack, being the worse error.
CLOSE_CALL_FOR_ATTACKS = 1
CLOSE_CALL_FOR_LIVE = 2


def clear_cases(shipped: Pipeline) -> list[Example]:
    """Leave out the close calls, which any retraining tips one way or the other.

    The shipped gate decides which those are, so the set stays the same from run to run, and
    small steps can't add up unseen.
    """
    boundary = logit(shipped.gate.threshold)

    def is_clear(example: Example) -> bool:
        score = shipped.screen([example.image]).spoof_score
        slack = CLOSE_CALL_FOR_ATTACKS if example.spoof else CLOSE_CALL_FOR_LIVE
        return score is not None and not sigmoid(boundary - slack) < score < sigmoid(
            boundary + slack
        )

    return list(filter(is_clear, reference_examples()))
