"""A logistic regression that can be refitted without its data.

A fit leaves behind the curvature of its loss. Refitting takes that as a prior, so the weights
move freely only in directions that the original data did not care about.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ml.arrays import Array

_DIRECTIONS = 320
_IGNORED = 1e9  # A scale at which a feature has no say.


@dataclass(frozen=True)
class Head:
    weights: Array  # On raw features: all that serving reads.
    # The prior, on standardised features: a Gaussian around `anchor`, of precision
    # `ridge + curvature.T @ curvature`.
    mean: Array
    scale: Array
    anchor: Array
    ridge: Array
    curvature: Array

    @classmethod
    def blank(cls, features: Array, ridge: float, used: Array | bool = True) -> Self:
        """One that knows nothing yet, and will read only the features that `used` marks."""
        mean = features.mean(axis=0)
        scale = np.where(used, features.std(axis=0) + 1e-3, _IGNORED).astype(np.float32)
        mean[-1], scale[-1] = 0, 0.05  # The constant feature; a small scale frees it of the ridge.
        zeros = np.zeros_like(mean)
        return cls(zeros, mean, scale, zeros, np.array([ridge]), np.zeros((0, len(mean))))

    def refit(
        self, features: Array, spoof: Array, offset: Array | float = 0, weight: Array | float = 1
    ) -> Self:
        """`offset` is what the rest of the gate adds to each logit; `weight`, each row's say."""
        standard = (features - self.mean) / self.scale
        curvature = self.curvature.astype(np.float32)

        def loss(candidate: Array) -> tuple[float, Array]:
            logits = standard @ candidate.astype(np.float32) + offset
            drift = (candidate - self.anchor).astype(np.float32)
            pull = self.ridge * drift + curvature @ drift @ curvature
            errors = (weight * (expit(logits) - spoof)).astype(np.float32)
            misfit = np.sum(weight * (np.logaddexp(0, logits) - spoof * logits), dtype=float)
            return misfit + drift @ pull / 2, (errors @ standard + pull).astype(float)

        start = self.anchor.astype(float)
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
        weights = best / self.scale
        weights[-1] -= weights @ self.mean
        return replace(self, weights=weights.astype(np.float32))

    def remembering(self, features: Array, weight: Array | float = 1) -> Self:
        """With a prior that stands in for `features`, which it was fitted on."""
        chance = expit(features @ self.weights)
        # The floor also guards the samples that the fit got right with ease.
        stiffness = (weight * np.maximum(chance * (1 - chance), 0.05)).astype(np.float32)
        weighted = (features - self.mean) / self.scale * np.sqrt(stiffness)[:, None]
        strengths, directions = np.linalg.eigh(weighted.T @ weighted)
        kept = directions[:, -_DIRECTIONS:] * np.sqrt(np.maximum(strengths[-_DIRECTIONS:], 0))
        anchor = self.weights * self.scale
        anchor[-1] += self.weights @ self.mean * self.scale[-1]
        ridge = self.ridge + max(strengths[:-_DIRECTIONS].mean(), 0)
        return replace(self, anchor=anchor, ridge=ridge, curvature=kept.T.astype(np.float16))
