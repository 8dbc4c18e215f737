from ml.matching.rates import DEFAULT_RATE, HIGHEST_RATE, LOWEST_RATE

from .environment import number

# None leaves the threshold that ships with the gate.
FACEGATE_SPOOF_THRESHOLD = number("FACEGATE_SPOOF_THRESHOLD", 0.001, 0.999)

FACEGATE_FALSE_MATCH_RATE = (
    number("FACEGATE_FALSE_MATCH_RATE", LOWEST_RATE, HIGHEST_RATE) or DEFAULT_RATE
)
