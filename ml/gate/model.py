"""Scores a face for being a photo or a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open

from ml.arrays import Array
from ml.gate.crops import Crop, Located
from ml.gate.manifest import HEAD, HEADS, MANIFEST, TEXTURE, Manifest
from ml.networks.runtime import Network, converted
from ml.networks.sources import DINOV2, file_hash

SHIPPED = Path(__file__).with_name("shipped")
_LOGIT_LIMIT = 12.0


@dataclass(frozen=True)
class Context:
    """Frozen DINOv2 features of a wide crop."""

    crop: Crop
    network: Network

    @classmethod
    def load(cls, crop: Crop, blocks: Sequence[int]) -> Self:
        return cls(crop, converted("dinov2", DINOV2, crop.size, *blocks))

    def features(self, located: Located) -> Array:
        """With a constant 1 at the end, which carries a head's bias."""
        return np.append(self.network(self.crop(located)[None])[0], np.float32(1))


@dataclass(frozen=True)
class Gate:
    version: str
    threshold: float
    manifest: Manifest
    texture_crop: Crop
    texture: Network
    context: Context | None  # The baseline has none.
    heads: Array  # A row for each kind of attack. The most alarmed one speaks.

    @classmethod
    def load(cls, folder: Path = SHIPPED, threshold: float | None = None) -> Self:
        manifest = Manifest.read(folder)
        context, heads = None, np.empty(0)
        if "context" in manifest.weights:
            context = Context.load(Crop(**manifest.crops["context"]), manifest.blocks)
            with safe_open(folder / HEAD, "numpy") as tensors:
                heads = np.stack([tensors.get_tensor(f"{name}.weights") for name in HEADS])
        return cls(
            version=f"{manifest.architecture}-{file_hash(folder / MANIFEST)[:10]}",
            threshold=manifest.threshold if threshold is None else threshold,
            manifest=manifest,
            texture_crop=Crop(**manifest.crops["texture"]),
            texture=Network(folder / TEXTURE),
            context=context,
            heads=heads,
        )

    def spoof_score(self, located: Located) -> float:
        return self.combine(self.logits(located))

    def logits(self, located: Located) -> dict[str, float]:
        logits = {"texture": self.texture(self.texture_crop(located)[None]).item()}
        if self.context:
            logits["context"] = float(np.max(self.heads @ self.context.features(located)))
        return logits

    def combine(self, logits: dict[str, float]) -> float:
        weighted = sum(weight * logits[part] for part, weight in self.manifest.weights.items())
        return float(sigmoid(weighted + self.manifest.bias))

    def fuse(self, scores: Sequence[float]) -> float:
        """One score for an attempt's frames: the mean, or the worst if that one is a clear spoof.

        Averaging forgives a poor frame, but live frames must not be able to carry a photo.
        """
        worst = max(scores)
        return worst if worst >= (1 + self.threshold) / 2 else float(np.mean(scores))


def sigmoid(logits: Array | float) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -_LOGIT_LIMIT, _LOGIT_LIMIT))))
