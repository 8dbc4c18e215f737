"""Every comparison that a group of people allows, for a given number of photos on each side."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array
from ml.matching.people import Person
from ml.matching.scoring import Scorer

_MAX_SETS = 10  # For each person. It is every way to choose from five photos.


@dataclass(frozen=True)
class Side:
    """Sets of photos, one row each, in order of person."""

    people: Array  # Indexes of people.
    photos: Array  # Indexes among all their photos, a column for each photo of the set.


@dataclass(frozen=True)
class Trials:
    """Tables with a row for each template and a column for each probe."""

    templates: Side
    probes: Side
    distances: Array
    genuine: Array  # One person, and no photo on both sides.
    counted: Array  # False for the second of two trials that only swap their sides.

    @property
    def impostor(self) -> Array:
        impostor: Array = self.templates.people[:, None] != self.probes.people
        return impostor

    def genuine_distances(self) -> Array:
        scores: Array = self.distances[self.genuine & self.counted]
        return scores

    def impostor_distances(self) -> Array:
        scores: Array = self.distances[self.impostor & self.counted]
        return scores


def run_trials(scorer: Scorer, people: Sequence[Person], enrolled: int, offered: int) -> Trials:
    templates, probes = _side(people, enrolled), _side(people, offered)
    distances = np.zeros((len(templates.people), len(probes.people)), np.float32)
    if distances.size:
        embeddings = np.concatenate([person.embeddings for person in people])
        rows, columns = (scorer.fuse(list(embeddings[side.photos])) for side in (templates, probes))
        distances = rows.to(columns)
    genuine = templates.people[:, None] == probes.people
    for first, second in itertools.product(templates.photos.T, probes.photos.T):
        genuine &= first[:, None] != second
    counted = np.ones_like(genuine)
    return Trials(
        templates, probes, distances, genuine, np.triu(counted) if enrolled == offered else counted
    )


def _side(people: Sequence[Person], size: int) -> Side:
    random = np.random.default_rng(0)
    owners, sets, start = [], [], 0
    for index, person in enumerate(people):
        photos = range(start, start := start + len(person.embeddings))
        if size == 1 or math.comb(len(photos), size) <= _MAX_SETS:
            chosen = list(itertools.combinations(photos, size))
        else:
            chosen = [tuple(random.choice(photos, size, replace=False)) for _ in range(_MAX_SETS)]
        owners += [index] * len(chosen)
        sets += chosen
    return Side(np.array(owners, int), np.array(sets, int).reshape(-1, size))
