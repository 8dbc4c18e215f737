"""What a challenge will ask for. It stays on the server, which reveals one prompt at a time."""

from dataclasses import dataclass
from enum import IntEnum
from random import Random, SystemRandom
from typing import Self

TURNS = 3
SHORTEST_HOLD, LONGEST_HOLD = 0.2, 1.2


class Side(IntEnum):
    """The value is the sign of the yaw: the user's left is the picture's right."""

    LEFT = 1
    RIGHT = -1


@dataclass(frozen=True)
class Plan:
    sides: tuple[Side, ...]
    holds: tuple[float, ...]  # Seconds of facing the camera before each turn.

    @classmethod
    def draw(cls, random: Random | None = None) -> Self:
        """Sides are independent, repeats included, so that no prompt gives away the next."""
        random = random or SystemRandom()
        return cls(
            tuple(random.choice(list(Side)) for _ in range(TURNS)),
            tuple(random.uniform(SHORTEST_HOLD, LONGEST_HOLD) for _ in range(TURNS)),
        )
