"""Screening: from decoded pictures to one verdict on whether a live person is there."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ml.arrays import Image
from ml.gate.model import SHIPPED, Gate
from ml.locate import Locator, Sighting, Unusable
from ml.timings import Timings
from ml.verdict import Verdict


@dataclass(frozen=True)
class Screening:
    """`sightings` may be embedded only if the verdict is LIVE."""

    verdict: Verdict
    advice: str = ""
    spoof_score: float | None = None
    sightings: tuple[Sighting, ...] = ()


@dataclass(frozen=True)
class Pipeline:
    locator: Locator
    gate: Gate

    @classmethod
    def load(cls, gate_folder: Path = SHIPPED, spoof_threshold: float | None = None) -> Self:
        return cls(Locator.load(), Gate.load(gate_folder, spoof_threshold))

    def screen(
        self, images: Sequence[Image], timings: Timings | None = None, *, every_frame: bool = False
    ) -> Screening:
        """With `every_frame`, the worst frame decides; otherwise the frames' scores are fused."""
        timings = timings or Timings()
        sightings = []
        for image in images:
            with timings.stage("detect"):
                found = self.locator.locate(image)
            if isinstance(found, Unusable):
                return Screening(found.verdict, found.advice)
            sightings.append(found)
        return self.judge(sightings, timings, every_frame=every_frame)

    def judge(
        self, sightings: Sequence[Sighting], timings: Timings, *, every_frame: bool = False
    ) -> Screening:
        """The gate alone, for faces that are already located."""
        with timings.stage("gate"):
            scores = [self.gate.spoof_score(sighting) for sighting in sightings]
        score = max(scores) if every_frame else self.gate.fuse(scores)
        # Written so that a NaN is a spoof.
        live = score < self.gate.threshold and all(0 <= each <= 1 for each in scores)
        advice = "" if live else "The picture looks like a photo or a screen."
        return Screening(Verdict.LIVE if live else Verdict.SPOOF, advice, score, tuple(sightings))
