"""What frozen DINOv2 makes of a face's surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open

from ml.arrays import Array, Image
from ml.gate.crops import Crop
from ml.gate.manifest import GLANCE, HEAD, HEADS, Manifest
from ml.networks.runtime import Network, converted
from ml.networks.sources import DINOV2
from ml.resize import resize


@dataclass(frozen=True)
class Backbone:
    size: int
    network: Network

    @classmethod
    def load(cls, size: int, blocks: Sequence[int]) -> Self:
        return cls(size, converted("dinov2", DINOV2, size, *blocks))

    def __call__(self, crop: Image) -> Array:
        """Features, with a constant 1 at the end, which carries a head's bias."""
        features = self.network(resize(crop, self.size, self.size)[None])[0]
        return np.append(features, np.float32(1))


@dataclass(frozen=True)
class Look:
    backbone: Backbone
    heads: Array  # A row for each kind of attack. The most alarmed one speaks.

    def logit(self, crop: Image) -> float:
        return float(np.max(self.heads @ self.backbone(crop)))


@dataclass(frozen=True)
class Context:
    crop: Crop
    full: Look
    glance: Look | None  # A cheap estimate of the full look.

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        crop, glance = Crop(**manifest.crops["context"]), None
        with safe_open(folder / HEAD, "numpy") as tensors:
            heads = np.stack([tensors.get_tensor(f"{name}.weights") for name in HEADS])
            if manifest.glance:
                backbone = Backbone.load(manifest.glance["size"], manifest.glance["blocks"])
                glance = Look(backbone, tensors.get_tensor(GLANCE))
        return cls(crop, Look(Backbone.load(crop.size, manifest.blocks), heads), glance)
