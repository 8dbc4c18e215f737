"""DINOv2-small, frozen: one picture in, summaries of some of its blocks' tokens out."""

from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from ml.arrays import Array
from ml.networks.graph import IMAGENET_MEAN, IMAGENET_STD, Graph
from ml.networks.quantize import checked, portraits
from ml.resize import resize

_PATCH, _WIDTH, _HEADS = 14, 384, 6
_TOLERANCE = 0.2


def build(weights: Path, size: int, *blocks: int) -> bytes:
    """After each of `blocks`: the class token and the mean patch token."""
    tensors = load_file(weights)
    quantized, exact = (_Builder(tensors, size, int8).build(blocks) for int8 in (True, False))
    batches = [resize(portrait, size, size)[None] for portrait in portraits()]
    return checked(quantized, exact, batches, _TOLERANCE)


class _Builder:
    def __init__(self, tensors: dict[str, Array], size: int, int8: bool) -> None:
        self.tensors, self.int8 = tensors, int8
        self.grid = size // _PATCH
        self.graph = Graph(size, size)

    def build(self, blocks: tuple[int, ...]) -> bytes:
        add, x, summaries = self.graph.add, self.embed(), []
        for index in range(max(blocks)):
            layer = f"encoder.layer.{index}."
            x = add("Add", x, self.attend(x, layer))
            hidden = self.linear(self.norm(x, layer + "norm2"), layer, "mlp.fc1")
            x = add(
                "Add", x, self.linear(add("Gelu", hidden), layer, "mlp.fc2", scale="layer_scale2")
            )
            if index + 1 in blocks:
                tokens = add("LayerNormalization", x, np.ones(_WIDTH))
                summaries.append(add("MatMul", self.pooling(), tokens))
        return self.graph.finish(add("Flatten", add("Concat", *summaries, axis=1)))

    def embed(self) -> str:
        add, grid, tensors = self.graph.add, self.grid, self.tensors
        kernel = (
            tensors["embeddings.patch_embeddings.projection.weight"] / IMAGENET_STD[:, None, None]
        )
        bias = (
            tensors["embeddings.patch_embeddings.projection.bias"]
            - kernel.sum((2, 3)) @ IMAGENET_MEAN
        )
        first, places = np.split(tensors["embeddings.position_embeddings"][0], [1])
        places = cv2.resize(
            places.reshape(37, 37, _WIDTH), (grid, grid), interpolation=cv2.INTER_CUBIC
        )
        x = add("Reshape", "images", np.array([grid, _PATCH, grid, 3 * _PATCH]))
        x = add("Reshape", add("Transpose", x, perm=[0, 2, 1, 3]), np.array([grid * grid, -1]))
        weight = kernel.transpose(2, 3, 1, 0).reshape(-1, _WIDTH)
        x = add("Gemm", self.graph.floats(x), weight, places.reshape(-1, _WIDTH) + bias)
        x = add("Concat", tensors["embeddings.cls_token"][0] + first, x, axis=0)
        return add("Unsqueeze", x, np.array([0]))

    def attend(self, x: str, layer: str) -> str:
        x = self.norm(x, layer + "norm1")
        parts = [
            self.linear(x, layer, f"attention.attention.{name}")
            for name in ("query", "key", "value")
        ]
        x = self.graph.add("MultiHeadAttention", *parts, num_heads=_HEADS, domain="com.microsoft")
        return self.linear(x, layer, "attention.output.dense", scale="layer_scale1")

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return self.graph.add("LayerNormalization", x, scale, shift, epsilon=1e-6)

    def linear(self, x: str, layer: str, name: str, scale: str | None = None) -> str:
        factor = self.tensors[f"{layer}{scale}.lambda1"] if scale else 1
        weight = self.tensors[f"{layer}{name}.weight"].T * factor
        bias = self.tensors[f"{layer}{name}.bias"] * factor
        add = self.graph.add
        if not self.int8:
            return add("Add", add("MatMul", x, weight), bias)
        step = np.abs(weight).max(axis=0) / 127
        rounded = np.round(weight / step).astype(np.int8)
        return add("DynamicQuantizeMatMul", x, rounded, step, "", bias, domain="com.microsoft")

    def pooling(self) -> Array:
        rows = np.zeros((2, 1 + self.grid**2))
        rows[0, 0], rows[1, 1:] = 1, 1 / self.grid**2
        return rows
