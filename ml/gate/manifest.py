"""A gate's folder: `gate.json`, and the files that it vouches for by hash."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ml.networks.sources import ModelUnavailable, file_hash

FORMAT = 1
MANIFEST = "gate.json"
TEXTURE = "texture.onnx"
HEAD = "head.safetensors"
# The linear models in HEAD: for the look of a recapture, and for a sheet or device held up.
HEADS = ("recapture", "held_up")
GLANCE = "glance.weights"


@dataclass(frozen=True)
class Manifest:
    architecture: str
    threshold: float
    # The crop and the share of the fused logit, for "texture" and, if there is one, "context".
    crops: dict[str, dict[str, Any]]
    weights: dict[str, float]
    bias: float = 0.0
    blocks: list[int] = field(default_factory=list)  # Those of DINOv2 that the head reads.
    # The glance's size and blocks, and by how many logits it must clear a face. Optional.
    glance: dict[str, Any] = field(default_factory=dict)
    # The logit at which each part would refuse if it ran alone. Only reports use it.
    alone: dict[str, float] = field(default_factory=dict)
    curves: dict[str, list[float]] = field(default_factory=dict)
    validation: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            manifest = cls(**json.loads((folder / MANIFEST).read_bytes()))
            needed = (TEXTURE, HEAD) if "context" in manifest.weights else (TEXTURE,)
            changed = [name for name in needed if file_hash(folder / name) != manifest.files[name]]
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise ModelUnavailable(f"{folder} does not hold a whole gate: {error}") from error
        if manifest.format != FORMAT:
            raise ModelUnavailable(f"The gate in {folder} needs a newer facegate.")
        if changed:
            raise ModelUnavailable(f"{folder / changed[0]} does not match its hash in {MANIFEST}.")
        return manifest

    def write(self, folder: Path, files: dict[str, bytes]) -> None:
        """The manifest goes last, so a half-written folder never loads."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        hashed = replace(self, files={name: file_hash(folder / name) for name in files})
        (folder / MANIFEST).write_text(json.dumps(asdict(hashed), indent=1) + "\n")
