"""Scores a face for being a photo or a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from ml.arrays import Array
from ml.gate.crops import CONTEXT, Located
from ml.networks.runtime import Network, converted
from ml.networks.sources import DINOV2, file_hash

SHIPPED = Path(__file__).with_name("shipped")


@dataclass(frozen=True)
class Gate:
    version: str
    threshold: float
    context: Network
    head: dict[str, Array]

    @classmethod
    def load(cls, folder: Path = SHIPPED, threshold: float | None = None) -> Self:
        head = folder / "head.safetensors"
        context = converted("dinov2", DINOV2, CONTEXT.size, 12)
        return cls(file_hash(head)[:12], threshold or 0.5, context, load_file(head))

    def spoof_score(self, located: Located) -> float:
        logit = (
            self.context(CONTEXT(located)[None])[0] @ self.head["weights"] + self.head["bias"][0]
        )
        return float(1 / (1 + np.exp(-logit)))

    def fuse(self, scores: Sequence[float]) -> float:
        return float(np.mean(scores))
