"""The false-match rates that the shipped calibrations can show. Light enough for the settings."""

LOWEST_RATE, DEFAULT_RATE, HIGHEST_RATE = 1e-5, 1e-4, 1e-2
