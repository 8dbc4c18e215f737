"""Embeds faces and compares them with a template, at a chosen false-match rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ml.arrays import Array
from ml.locate import Sighting
from ml.matching import templates
from ml.matching.calibration import Adjustment, Calibration
from ml.matching.embedders import Embedder
from ml.matching.rates import DEFAULT_RATE

Embeddings = Array  # One row a photo.

# A set that passes for one person's must still match the template, so this test can be the looser.
ONE_PERSON_RATE = 1e-3


@dataclass(frozen=True)
class Matcher:
    embedder: Embedder
    calibration: Calibration
    false_match_rate: float = DEFAULT_RATE
    adjustment: Adjustment | None = None

    @classmethod
    def load(cls, embedder: str = "dlib", folder: Path | None = None) -> Self:
        """Weights in `folder` are used before any download."""
        return cls(Embedder.load(embedder, folder), Calibration.load(embedder))

    @property
    def name(self) -> str:
        return self.embedder.name

    @property
    def version(self) -> str:
        return f"{self.name}-{self.calibration.checksum:08x}"

    @property
    def threshold(self) -> float:
        """A distance at or below this is a match, whatever the number of photos."""
        return self.calibration.threshold(self.false_match_rate, self.adjustment)

    def embed(self, sightings: Sequence[Sighting]) -> Embeddings:
        return self.embedder(sightings)

    def one_person(self, embeddings: Embeddings) -> bool:
        rate = max(self.false_match_rate, ONE_PERSON_RATE)
        limit = self.calibration.threshold(rate, self.adjustment)
        return self.calibration.scorer.widest_split(embeddings) <= limit

    def template(self, embeddings: Embeddings) -> bytes:
        return templates.pack(self.name, embeddings)

    def distance(self, template: bytes, embeddings: Embeddings) -> float:
        """Raises BadTemplate for another embedder's template."""
        return self.calibration.scorer.distance(templates.unpack(self.name, template), embeddings)
