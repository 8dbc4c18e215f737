"""The distance between two sets of photos, on one scale for every face and any number of photos.

It is the distance between the sets' mean embeddings, plus a penalty for each set:

- for crowding, since a face with many look-alikes must be matched more closely;
- for scatter, since a mean of unlike photos drifts towards everyone. Copies of one photo have
  none and score as that photo does, so sending more photos buys no easier test.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array
from ml.matching.strangers import Strangers, distances


@dataclass(frozen=True)
class Fused:
    """Sets of photos, one row each."""

    centres: Array
    penalties: Array

    def to(self, other: "Fused") -> Array:
        table = distances(self.centres, other.centres)
        table += self.penalties[:, None]
        table += other.penalties
        return table

    def paired_with(self, other: "Fused") -> Array:
        """The diagonal of `to`."""
        apart: Array = np.linalg.norm(self.centres - other.centres, axis=1)
        apart += self.penalties + other.penalties
        return apart


@dataclass(frozen=True)
class Scorer:
    angular: bool
    scatter_weight: float = 0
    strangers: Strangers | None = None
    # More room than this earns nothing. Otherwise faces unlike all of the strangers, such as
    # those of a group that they lack, would match each other the most easily.
    ample_room: float = 0

    def fuse(self, sets: Sequence[Array]) -> Fused:
        centres = np.stack([photos.mean(axis=0) for photos in sets])
        scatter = np.array([photos.var(axis=0).sum() for photos in sets])
        if self.angular:
            centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        penalties = self.scatter_weight * scatter
        if self.strangers:
            penalties += np.maximum(self.ample_room - self.strangers.room(centres), 0) / 2
        return Fused(centres, penalties)

    def distance(self, first: Array, second: Array) -> float:
        return float(self.fuse([first]).paired_with(self.fuse([second]))[0])

    def widest_split(self, photos: Array) -> float:
        """The greatest distance between some photo with its nearest fellows, and all the rest.

        One poor photo is forgiven more often than if every pair had to match.
        """
        orders = np.argsort(distances(photos, photos), axis=1).tolist()
        parts = {frozenset(order[:cut]) for order in orders for cut in range(1, len(photos))}
        if not parts:
            return 0
        masks = [np.isin(range(len(photos)), list(part)) for part in parts]
        inside = self.fuse([photos[mask] for mask in masks])
        return float(inside.paired_with(self.fuse([photos[~mask] for mask in masks])).max())
