"""OpenCV's SFace: a 112-pixel face chip in, 128 numbers out.

The published graph unpacks its weights and takes one image on every run. This one is rebuilt
from those weights, with each batch norm folded into its neighbour.
"""

from pathlib import Path

import numpy as np
import onnx

from ml.arrays import Array
from ml.networks.graph import Graph

CHIP_SIZE = 112


def build(weights: Path) -> bytes:
    published = onnx.load(weights).graph
    values = {each.name: onnx.numpy_helper.to_array(each) for each in published.initializer}
    graph = Graph(CHIP_SIZE, CHIP_SIZE)
    layers = []
    for node in published.node:
        options = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        inputs = [values[name] for name in node.input if name in values]
        if node.op_type == "DequantizeLinear":
            values[node.output[0]] = _unpacked(*inputs, **options)
        elif node.op_type == "Reshape":
            values[node.output[0]] = inputs[0].reshape(inputs[1])
        elif node.op_type == "BatchNormalization":
            gamma, beta, mean, variance = inputs
            scale = gamma / np.sqrt(variance + options["epsilon"])
            layers.append(([scale, beta - scale * mean], options))
        elif inputs:
            layers.append((inputs, options))
    offset, gain, *blocks, before, dense, after = layers

    x = graph.add("Mul", graph.pixels([offset[0][0].item()] * 3), gain[0][0])
    for start in range(0, len(blocks), 3):
        ([kernel], options), ([scale, shift], _), ([slope], _) = blocks[start : start + 3]
        x = graph.add("Conv", x, kernel * scale.reshape(-1, 1, 1, 1), shift, **options)
        x = _prelu(graph, x, slope)

    matrix, bias = dense[0]
    scale, shift = (np.repeat(each, matrix.shape[1] // each.size) for each in before[0])
    matrix, bias = matrix * scale, bias + matrix @ shift
    scale, shift = after[0]
    flat = graph.add("Flatten", x)
    return graph.finish(graph.add("Gemm", flat, matrix.T * scale, bias * scale + shift))


def _unpacked(codes: Array, scale: Array, zero: Array, *, block_size: int, axis: int) -> Array:
    block = np.arange(codes.shape[axis]) // block_size
    unpacked: Array = (codes.astype(np.float32) - zero.take(block, axis)) * scale.take(block, axis)
    return unpacked


def _prelu(graph: Graph, x: str, slope: Array) -> str:
    """As sums of per-channel convolutions, which keep ONNX Runtime in its fast memory layout."""
    slope = slope.reshape(-1, 1, 1, 1)
    positive = graph.add("Conv", graph.add("Relu", x), 1 - slope, group=len(slope))
    return graph.add("Add", graph.add("Conv", x, slope, group=len(slope)), positive)
