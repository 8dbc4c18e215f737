from ml.matching.rates import DEFAULT_RATE, HIGHEST_RATE, LOWEST_RATE

from .environment import env, number

# A folder that `train_gate` wrote, to serve in place of the shipped gate.
FACEGATE_GATE = env.str("FACEGATE_GATE", default="")

# None leaves the threshold that ships with the gate.
FACEGATE_SPOOF_THRESHOLD = number("FACEGATE_SPOOF_THRESHOLD", 0.001, 0.999)

FACEGATE_FALSE_MATCH_RATE = (
    number("FACEGATE_FALSE_MATCH_RATE", LOWEST_RATE, HIGHEST_RATE) or DEFAULT_RATE
)
