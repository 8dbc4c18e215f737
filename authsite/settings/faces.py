from .environment import number

# None leaves the threshold that ships with the gate.
FACEGATE_SPOOF_THRESHOLD = number("FACEGATE_SPOOF_THRESHOLD", 0.001, 0.999)
