"""dlib's MMOD face detector: an RGBA image in, a map of face scores out."""

from pathlib import Path

import cv2
import numpy as np

from ml.networks.dlib_format import PIXEL_MEAN, Convolution, read_layers
from ml.networks.graph import Graph
from ml.networks.quantize import checked, portraits, quantize_convolutions

_TOLERANCE = 0.05


def build(weights: Path) -> bytes:
    exact = _float_graph(weights)
    batches = [
        cv2.cvtColor(cv2.resize(portrait, None, fx=scale, fy=scale), cv2.COLOR_RGB2RGBA)[None]
        for portrait in portraits()
        for scale in (0.25, 0.4, 0.6, 1)
    ]
    return checked(quantize_convolutions(exact, batches), exact, batches, _TOLERANCE)


def _float_graph(weights: Path) -> bytes:
    *hidden, last = read_layers(weights)[0]
    # The first layer pads nothing, so its bias can subtract the mean.
    hidden[0].bias = hidden[0].bias - hidden[0].kernel.sum(axis=(2, 3)) @ np.array(PIXEL_MEAN)
    graph = Graph("height", "width", channels=4)
    x = graph.pixels()
    for layer in hidden:
        x = graph.add("Relu", _aligned(layer).apply(graph, x))
    # Kernels fill 16 output channels at a time, and this layer has one. Giving each of its rows
    # a channel, then summing the rows, is the same convolution at a sixth of the cost.
    rows = _aligned(last).kernel[0].transpose(1, 0, 2)[:, :, None, :]
    size, pad = len(rows), last.padding
    x = graph.add("Conv", x, np.pad(rows, [(0, 16 - size), *[(0, 0)] * 3]), pads=[0, pad, 0, pad])
    row_sum = np.eye(16, size)[None, :, :, None]
    return graph.finish(graph.add("Conv", x, row_sum, last.bias, pads=[pad, 0, pad, 0]))


def _aligned(layer: Convolution) -> Convolution:
    """Zero channels up to a multiple of four, which the fast 8-bit kernels need."""
    outputs, inputs = (-count % 4 for count in layer.kernel.shape[:2])
    kernel = np.pad(layer.kernel, [(0, outputs), (0, inputs), (0, 0), (0, 0)])
    return Convolution(kernel, np.pad(layer.bias, (0, outputs)), layer.stride, layer.padding)
