import math

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def number(name: str, low: float, high: float) -> float | None:
    """Read a number, or None if it is unset. A typo must stop the start, not move a threshold."""
    text = env.str(name, default="")
    if not text:
        return None
    try:
        if low <= float(text) <= high:
            return float(text)
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a number from {low:g} to {high:g}, not {text!r}.")


def whole_number(name: str, low: int, high: int, *, default: int) -> int:
    value = number(name, low, high)
    return default if value is None else math.ceil(value)
