"""Made-up strangers, which show how crowded each region of an embedder's space is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.arrays import Array

_NEAREST = 15
_SAMPLES = 4096
_PEOPLE_PER_SAMPLE = 40


@dataclass(frozen=True)
class Strangers:
    samples: Array

    def room(self, vectors: Array) -> Array:
        """Each vector's mean distance to its nearest strangers."""
        table = distances(vectors, self.samples, self._squares)
        room: Array = np.partition(table, _NEAREST, axis=1)[:, :_NEAREST].mean(axis=1)
        return room

    @cached_property
    def _squares(self) -> Array:
        return _squares(self.samples)


def invent(people: Array, seed: int) -> Array:
    """Draws each sample from the Gaussian of one neighbourhood of `people`, so none is a person."""
    random = np.random.default_rng(seed)
    neighbourhoods = np.argsort(distances(people, people), axis=1)[:, :_PEOPLE_PER_SAMPLE]
    members = people[neighbourhoods[np.arange(_SAMPLES) % len(people)]]
    centres = members.mean(axis=1)
    weights = random.normal(0, _PEOPLE_PER_SAMPLE**-0.5, members.shape[:2])
    samples: Array = centres + np.einsum("sp,spd->sd", weights, members - centres[:, None])
    return samples


def distances(rows: Array, columns: Array, column_squares: Array | None = None) -> Array:
    """The Euclidean distance from every row to every column."""
    table: Array = (-2 * rows) @ columns.T
    table += _squares(rows)[:, None]
    table += _squares(columns) if column_squares is None else column_squares
    np.sqrt(np.maximum(table, 0, out=table), out=table)
    return table


def _squares(vectors: Array) -> Array:
    squares: Array = np.einsum("ij,ij->i", vectors, vectors)
    return squares
