"""Error rates, as pure functions of score arrays.

Scores run as distances and spoof scores do: an attempt is accepted at or below the threshold.
`genuine` attempts (the right person, a live face) should be accepted; `impostor` attempts
(a stranger, an attack) should not.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


@dataclass(frozen=True)
class Curve:
    """Both error rates at each threshold, in rising order of threshold."""

    thresholds: Array
    false_accepts: Array
    false_rejects: Array


def false_accept_rate(impostor: Array, threshold: float) -> float:
    return float(np.mean(impostor <= threshold))


def threshold_at_false_accepts(impostor: Array, rate: float) -> float:
    """The highest threshold that accepts at most `rate` of these impostors."""
    allowed = min(math.floor(rate * impostor.size), impostor.size - 1)
    first_refused = np.partition(impostor, allowed, axis=None)[allowed]
    return float(np.nextafter(first_refused, -np.inf, dtype=first_refused.dtype))


def det_curve(genuine: Array, impostor: Array) -> Curve:
    """The detection error trade-off. Of the impostors, who may be millions, a sample is enough."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    ranks = np.geomspace(1, impostor.size, 1000).round().astype(int) - 1
    corners = np.concatenate([genuine, impostor[ranks]])
    thresholds = np.unique([corners, np.nextafter(corners, -np.inf, dtype=corners.dtype)])
    return Curve(
        thresholds,
        np.searchsorted(impostor, thresholds, side="right") / impostor.size,
        1 - np.searchsorted(genuine, thresholds, side="right") / genuine.size,
    )


def equal_error_rate(genuine: Array, impostor: Array) -> float:
    """The lowest rate that some threshold keeps both errors within."""
    curve = det_curve(genuine, impostor)
    return float(np.maximum(curve.false_accepts, curve.false_rejects).min())


def bootstrap(
    statistic: Callable[[Array], float], groups: int, rounds: int = 1000, seed: int = 0
) -> Interval:
    """Redraws whole groups (people, sites), since attempts within one are not independent.

    `statistic` is given how often each group was drawn, and may return NaN to skip a round.
    """
    draws = np.random.default_rng(seed).multinomial(groups, [1 / groups] * groups, rounds)
    with np.errstate(invalid="ignore"):
        values = [statistic(counts.astype(float)) for counts in draws]
    return Interval(*np.nanquantile(values, [_TAIL, 1 - _TAIL]).tolist())


def rate_interval(errors: Array, groups: Array) -> Interval:
    """Around the mean of `errors`, one flag an attempt; `groups` labels each attempt."""
    index = np.unique(groups, return_inverse=True)[1]
    wrong, tries = np.bincount(index, errors), np.bincount(index)
    redrawn = bootstrap(lambda drawn: float(drawn @ wrong / (drawn @ tries)), len(tries))
    return _no_narrower_than_chance(redrawn, wrong.sum(), tries.sum())


def pair_rate_interval(wrong: Array, tries: Array) -> Interval:
    """Around a rate over pairs of groups, given square tables of errors and of attempts."""
    wrong, tries = wrong.astype(float), tries.astype(float)
    redrawn = bootstrap(lambda drawn: drawn @ wrong @ drawn / (drawn @ tries @ drawn), len(tries))
    return _no_narrower_than_chance(redrawn, wrong.sum(), tries.sum())


def _no_narrower_than_chance(interval: Interval, wrong: float, tries: float) -> Interval:
    """Widens to Wilson's interval: a bootstrap that saw no error would claim there are none."""
    z = 1.96
    centre = (wrong + z**2 / 2) / (tries + z**2)
    reach = z * math.sqrt(wrong * (tries - wrong) / tries + z**2 / 4) / (tries + z**2)
    return Interval(
        float(max(min(interval.low, centre - reach), 0)),
        float(min(max(interval.high, centre + reach), 1)),
    )
