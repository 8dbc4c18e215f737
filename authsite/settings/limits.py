from .environment import whole_number

FACEGATE_KEY_RATE = whole_number("FACEGATE_KEY_RATE", 0, 10**9, default=12_000)
FACEGATE_ADDRESS_RATE = whole_number("FACEGATE_ADDRESS_RATE", 0, 10**9, default=1_800)
FACEGATE_QUEUE = whole_number("FACEGATE_QUEUE", 1, 500, default=64)
FACEGATE_READ_SECONDS = whole_number("FACEGATE_READ_SECONDS", 1, 600, default=10)
