"""The networks that turn a face into numbers. Vectors of different embedders share no meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from ml.arrays import Array
from ml.locate import Sighting
from ml.matching.chips import DLIB_LAYOUT, SFACE_LAYOUT, Layout
from ml.networks.runtime import Network, converted
from ml.networks.sources import RESNET, SFACE, Source

DIMENSIONS = 128


@dataclass(frozen=True)
class Recipe:
    """Changing one spoils stored templates: add an embedder under a new name instead."""

    builder: str
    source: Source
    layout: Layout
    angular: bool  # Only a vector's direction counts.


RECIPES = {
    "dlib": Recipe("resnet", RESNET, DLIB_LAYOUT, angular=False),
    "sface": Recipe("sface", SFACE, SFACE_LAYOUT, angular=True),
}


@dataclass(frozen=True)
class Embedder:
    name: str
    network: Network

    @classmethod
    def load(cls, name: str, folder: Path | None = None) -> Self:
        """Weights in `folder` are used before any download."""
        recipe = RECIPES[name]
        return cls(name, converted(recipe.builder, replace(recipe.source, folder=folder)))

    def __call__(self, sightings: Sequence[Sighting]) -> Array:
        return np.stack([self._embed(sighting) for sighting in sightings])

    def _embed(self, sighting: Sighting) -> Array:
        recipe = RECIPES[self.name]
        chip = recipe.layout.cut(sighting)
        # The mirror image's errors are partly different ones, so the mean has fewer.
        vector: Array = self.network(np.stack([chip, cv2.flip(chip, 1)])).mean(axis=0)
        return vector / np.linalg.norm(vector) if recipe.angular else vector
