"""Scores a face for being a photo or a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ml.arrays import Array
from ml.gate.context import Context
from ml.gate.crops import Crop, Located
from ml.gate.manifest import MANIFEST, TEXTURE, Manifest
from ml.networks.runtime import Network
from ml.networks.sources import file_hash

SHIPPED = Path(__file__).with_name("shipped")
_LOGIT_LIMIT = 12.0


@dataclass(frozen=True)
class Gate:
    version: str
    threshold: float
    manifest: Manifest
    texture_crop: Crop
    texture: Network
    context: Context | None  # The baseline has none.

    @classmethod
    def load(cls, folder: Path = SHIPPED, threshold: float | None = None) -> Self:
        manifest = Manifest.read(folder)
        return cls(
            version=f"{manifest.architecture}-{file_hash(folder / MANIFEST)[:10]}",
            threshold=manifest.threshold if threshold is None else threshold,
            manifest=manifest,
            texture_crop=Crop(**manifest.crops["texture"]),
            texture=Network(folder / TEXTURE),
            context=Context.load(folder, manifest) if "context" in manifest.weights else None,
        )

    def spoof_score(self, located: Located) -> float:
        return self.combine(self.logits(located))

    def logits(self, located: Located) -> dict[str, float]:
        return self.with_context(located, self.texture(self.texture_crop(located)[None]).item())

    def with_context(self, located: Located, texture: float) -> dict[str, float]:
        """A glance settles only a face that is live by a wide margin. It never refuses one."""
        logits = {"texture": texture}
        if not self.context:
            return logits
        crop = self.context.crop(located)
        if self.context.glance:
            logits["context"] = self.context.glance.logit(crop)
            if self.combine(logits, self.manifest.glance["margin"]) < self.threshold:
                return logits
        return logits | {"context": self.context.full.logit(crop)}

    def combine(self, logits: dict[str, float], doubt: float = 0) -> float:
        weighted = sum(weight * logits[part] for part, weight in self.manifest.weights.items())
        return float(sigmoid(weighted + self.manifest.bias + doubt))

    def fuse(self, scores: Sequence[float]) -> float:
        """One score for an attempt's frames: the mean, or the worst if that one is a clear spoof.

        Averaging forgives a poor frame, but live frames must not be able to carry a photo.
        """
        worst = max(scores)
        return worst if worst >= (1 + self.threshold) / 2 else float(np.mean(scores))


def sigmoid(logits: Array | float) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -_LOGIT_LIMIT, _LOGIT_LIMIT))))
