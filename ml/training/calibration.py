"""Turns held-out scores into a fusion and a threshold."""

import numpy as np
from scipy.optimize import minimize

from ml.arrays import Array

# Letting an attack in is worse than asking a user to try again.
ATTACK_COST = 1.5


def choose_threshold(scores: Array, spoof: Array) -> float:
    """Where the two error curves cross, once attacks are given their greater cost."""
    limits = np.unique(scores)
    accepted = np.searchsorted(np.sort(scores[spoof]), limits) / spoof.sum()
    refused = 1 - np.searchsorted(np.sort(scores[~spoof]), limits) / (~spoof).sum()
    crossing = int(np.argmin(np.maximum(ATTACK_COST * accepted, refused)))
    return float(limits[max(crossing - 1, 0) : crossing + 1].mean())


def fit_fusion(
    logits: dict[str, Array], spoof: Array, say: Array
) -> tuple[dict[str, float], float]:
    """Weights and a bias that make the fused score the chance of an attack, at even odds."""
    columns = np.column_stack([*logits.values(), np.ones(len(spoof))])
    share = say * np.where(spoof, 0.5 / say[spoof].sum(), 0.5 / say[~spoof].sum())

    def loss(weights: Array) -> float:
        fused = columns @ weights
        # The penalty keeps the weights finite on data that separates perfectly.
        return float(share @ (np.logaddexp(0, fused) - spoof * fused) + 1e-3 * weights @ weights)

    bounds = [(0.05, None)] * len(logits) + [(None, None)]
    *weights, bias = minimize(loss, np.full(len(bounds), 0.5), bounds=bounds).x.tolist()
    return dict(zip(logits, weights, strict=True)), bias
