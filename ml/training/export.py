"""Keras to ONNX and back, so that one file is both served and trained further."""

from pathlib import Path

import keras
import numpy as np
import onnx
from keras import layers

from ml.networks.graph import Graph

# From Keras's order of kernel axes to ONNX's.
_KERNEL_AXES = {
    layers.Conv2D: (3, 2, 0, 1),
    layers.DepthwiseConv2D: (2, 3, 0, 1),
    layers.Dense: (0, 1),
}


def to_onnx(model: keras.Model) -> bytes:
    """The graph ends at the logit: a final sigmoid is left to the gate."""
    graph = Graph(*model.input_shape[1:3])
    names = {id(model.inputs[0]): graph.pixels()}
    for layer in model.layers[1:]:
        inputs = [names[id(tensor)] for tensor in keras.tree.flatten(layer.input)]
        names[id(layer.output)] = _convert(graph, layer, *inputs)
    return graph.finish(names[id(model.outputs[0])])


def load_weights(model: keras.Model, path: Path) -> None:
    stored = {
        each.name: onnx.numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer
    }
    for layer in model.layers:
        if axes := _KERNEL_AXES.get(type(layer)):
            kernel = stored[f"{layer.name}.kernel"].transpose(np.argsort(axes))
            layer.set_weights([kernel, stored[f"{layer.name}.bias"]])


def _convert(graph: Graph, layer: layers.Layer, x: str, *others: str) -> str:
    match layer:
        case layers.Conv2D() | layers.DepthwiseConv2D() | layers.Dense():
            x = _weighted(graph, layer, x)
            return graph.add("Relu", x) if layer.activation is keras.activations.relu else x
        case layers.Rescaling():
            scale, offset = (np.reshape(each, (-1, 1, 1)) for each in (layer.scale, layer.offset))
            return graph.add("Add", graph.add("Mul", x, scale), offset.astype(float))
        case layers.ZeroPadding2D():
            return graph.add("Pad", x, np.array([0, 0, *[layer.padding[0][0]] * 2] * 2))
        case layers.MaxPooling2D():
            return graph.add("MaxPool", x, kernel_shape=layer.pool_size, strides=layer.strides)
        case layers.GlobalAveragePooling2D():
            return graph.add("Flatten", graph.add("GlobalAveragePool", x))
        case layers.Flatten():
            return graph.add("Flatten", graph.add("Transpose", x, perm=[0, 2, 3, 1]))
        case layers.Add():
            return graph.add("Add", x, *others)
    raise NotImplementedError(f"No ONNX form for {type(layer).__name__}.")


def _weighted(graph: Graph, layer: layers.Layer, x: str) -> str:
    kernel, bias = layer.get_weights()
    inputs = (
        x,
        graph.constant(kernel.transpose(_KERNEL_AXES[type(layer)]), f"{layer.name}.kernel"),
        graph.constant(bias, f"{layer.name}.bias"),
    )
    if isinstance(layer, layers.Dense):
        return graph.add("Gemm", *inputs)
    pad = len(kernel) // 2 if layer.padding == "same" else 0
    group = len(bias) if isinstance(layer, layers.DepthwiseConv2D) else 1
    return graph.add("Conv", *inputs, strides=layer.strides, pads=[pad] * 4, group=group)
