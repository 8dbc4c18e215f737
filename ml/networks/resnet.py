"""dlib's face ResNet: a 150-pixel face chip in, 128 numbers out."""

import json
from pathlib import Path

import cv2
import numpy as np

from ml.networks.dlib_format import PIXEL_MEAN, read_layers
from ml.networks.graph import Graph
from ml.networks.quantize import checked, portraits, quantize_convolutions

CHIP_SIZE = 150
# Each layer's range over many people. The portraits alone would clip the channels that respond
# to faces unlike theirs, and so cost Black and East Asian users the most accuracy.
RANGES = Path(__file__).with_suffix(".json")
_STEM_OUTPUT_SIZE = 35
_TOLERANCE = 0.04


def build(weights: Path) -> bytes:
    exact = float_graph(weights)
    batches = [cv2.resize(portrait, (CHIP_SIZE, CHIP_SIZE))[None] for portrait in portraits()]
    quantized = quantize_convolutions(exact, batches, json.loads(RANGES.read_bytes()))
    return checked(quantized, exact, batches, _TOLERANCE)


def float_graph(weights: Path) -> bytes:
    (stem, *layers), dense = read_layers(weights)
    assert dense is not None
    graph = Graph(CHIP_SIZE, CHIP_SIZE)
    x = graph.add("Relu", stem.apply(graph, graph.pixels(PIXEL_MEAN)))
    x = graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2])
    size = _STEM_OUTPUT_SIZE
    for first, second in zip(layers[::2], layers[1::2], strict=True):
        y = second.apply(graph, graph.add("Relu", first.apply(graph, x)))
        if first.stride == 2:
            # dlib adds tensors of unlike shapes by padding both with zeros.
            x = graph.add("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
            x = _pad(graph, x, channels=first.kernel.shape[0] - first.kernel.shape[1])
            y = _pad(graph, y, pixels=size // 2 - (size - 1) // 2)
            size //= 2
        x = graph.add("Relu", graph.add("Add", x, y))
    pooled = graph.add("Flatten", graph.add("GlobalAveragePool", x))
    return graph.finish(graph.add("MatMul", pooled, dense))


def _pad(graph: Graph, x: str, channels: int = 0, pixels: int = 0) -> str:
    if not channels and not pixels:
        return x
    return graph.add("Pad", x, np.array([0, 0, 0, 0, 0, channels, pixels, pixels]))
