"""Embeds faces and compares them with a template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import dlib
import numpy as np

from ml.arrays import Array
from ml.locate import Sighting
from ml.networks.runtime import Network, converted
from ml.networks.sources import RESNET


@dataclass(frozen=True)
class Matcher:
    network: Network
    name: str = "dlib"
    version: str = "dlib-1"
    threshold: float = 0.47

    @classmethod
    def load(cls, embedder: str = "dlib") -> Self:
        return cls(converted("resnet", RESNET), embedder)

    def embed(self, sightings: Sequence[Sighting]) -> Array:
        return self.network(np.stack([_chip(sighting) for sighting in sightings]))

    def one_person(self, embeddings: Array) -> bool:
        return bool(np.linalg.norm(embeddings[:, None] - embeddings, axis=2).max() <= 0.6)

    def template(self, embeddings: Array) -> bytes:
        return bytes(embeddings.mean(axis=0).astype("<f4").tobytes())

    def distance(self, template: bytes, embeddings: Array) -> float:
        return float(np.linalg.norm(np.frombuffer(template, "<f4") - embeddings.mean(axis=0)))


def _chip(sighting: Sighting) -> Array:
    points = [dlib.point(round(x), round(y)) for x, y in sighting.landmarks.tolist()]
    shape = dlib.full_object_detection(dlib.rectangle(), points)
    return np.asarray(dlib.get_face_chip(np.ascontiguousarray(sighting.image), shape))
