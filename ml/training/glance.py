"""Fits the glance: an estimate of the context heads' logits from a smaller, shallower pass."""

import numpy as np

from ml.arrays import Array

SIZE = 112
BLOCKS = [7, 8, 9]
# Of the attacks that the full look refuses, the share that the glance may clear.
MISSES = 1e-3
_LEAST_MARGIN = 2.0
_RIDGE = 1000.0


def fit(features: Array, logits: Array) -> Array:
    """A row of weights for each column of `logits`. The last feature is the constant."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = (features - mean) / scale
    penalised = standard.T @ standard + _RIDGE * np.eye(len(mean))
    weights = np.linalg.solve(penalised, standard.T @ logits).T / scale
    weights[:, -1] += logits.mean(axis=0) - weights @ mean
    return np.asarray(weights, np.float32)


def choose_margin(guesses: Array) -> float:
    """From the glance's fused logits, less the threshold's, of held-out attacks that are refused.

    The floor is for data too small to show a rare miss.
    """
    return max(-float(np.quantile(guesses, MISSES)), _LEAST_MARGIN)
