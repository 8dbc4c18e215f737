"""Tells a solid head from a picture of one, by how the nose moves against the face around it.

Paper bends or creases along one direction at a time, and stays straight along the other. A nose
stands out in every direction, so in a turn it travels further than any sheet would carry it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ml.arrays import Array
from ml.liveness import flow
from ml.liveness.plan import Side

MIN_PARALLAX = 0.034
MIN_MISFIT = 0.01
MIN_LIKENESS = 0.7

_SAMPLES = flow.FACE & (flow.X % 2 == 0) & (flow.Y % 2 == 0)
_FAR_EYE = {Side.LEFT: np.s_[16:29, 49:64], Side.RIGHT: np.s_[16:29, 17:32]}
_DIRECTIONS = np.radians(np.arange(0, 180, 15))
_CREASES = np.linspace(-0.75, 0.75, 7)


@dataclass(frozen=True)
class Relief:
    """Lengths are over the distance between the eyes, for the sheet that suits an attacker best."""

    parallax: float  # The nose's own travel, in the direction of the turn.
    misfit: float  # The mean motion left unexplained.
    likeness: float  # If this is low, the flow means nothing.

    @property
    def solid(self) -> bool:
        return (
            self.likeness >= MIN_LIKENESS
            and self.parallax >= MIN_PARALLAX
            and self.misfit >= MIN_MISFIT
        )


def measure(frontal: bytes, turned: bytes, side: Side) -> Relief:
    """Compares two of `flow.patch`'s patches."""
    found = flow.follow(frontal, turned)
    motion = found.vectors[_SAMPLES] * side.value / flow.EYE_DISTANCE
    # Where a sheet hides part of itself the flow is wild, and would pass for relief.
    weights = found.trust[_SAMPLES] ** 8 + 1e-6
    weights /= weights.mean()
    with_nose, in_perspective = _sheets()
    left = in_perspective @ _fit(in_perspective, motion, weights) - motion
    return Relief(
        parallax=float(_fit(with_nose, motion, weights)[:, 0, 0].min()),
        misfit=float((np.linalg.norm(left, axis=2) * weights).mean(axis=1).min()),
        # A picture creased along the nose loses its far eye long before a head does.
        likeness=min(found.likeness, float(found.trust[_FAR_EYE[side]].mean())),
    )


def _fit(terms: Array, motion: Array, weights: Array) -> Array:
    """Weighted least squares, for every direction at once."""
    weighted = terms.swapaxes(1, 2) * weights
    return np.linalg.solve(weighted @ terms + 1e-4 * np.eye(terms.shape[2]), weighted @ motion)


@cache
def _sheets() -> tuple[Array, Array]:
    """The ways that a bent sheet can move, as (direction, sample, term).

    Once with a nose as the first term, and once with the terms of perspective instead.
    """
    x, y = flow.ACROSS[_SAMPLES], flow.DOWN[_SAMPLES]
    nose = np.exp(-((x / 0.28) ** 2 + ((y - 0.035) / 0.275) ** 2) / 2)
    bends = [np.abs((x * np.cos(a) + y * np.sin(a))[:, None] - _CREASES) for a in _DIRECTIONS]
    return (
        np.array([np.column_stack([nose, np.ones_like(x), x, y, bend]) for bend in bends]),
        np.array([np.column_stack([flow.QUADRATIC[_SAMPLES], bend]) for bend in bends]),
    )
