"""The texture CNN: MobileNetV4-small in Keras, starting from its ImageNet weights."""

import keras
import numpy as np
from keras import layers
from safetensors.numpy import load_file

from ml.arrays import Array
from ml.networks.graph import IMAGENET_MEAN, IMAGENET_STD
from ml.networks.sources import MOBILENET

# (name, filters, kernel, stride)
_STEM = [
    ("conv_stem", 32, 3, 2),
    ("blocks.0.0", 32, 3, 2),
    ("blocks.0.1", 32, 1, 1),
    ("blocks.1.0", 96, 3, 2),
    ("blocks.1.1", 64, 1, 1),
]
# (name, first depthwise kernel, expanded width, second depthwise kernel, filters); 0 is none.
_BOTTLENECKS = [
    ("blocks.2.0", 5, 192, 5, 96),
    *[(f"blocks.2.{index}", 0, 192, 3, 96) for index in range(1, 5)],
    ("blocks.2.5", 3, 384, 0, 96),
    ("blocks.3.0", 3, 576, 3, 128),
    ("blocks.3.1", 5, 512, 5, 128),
    ("blocks.3.2", 0, 512, 5, 128),
    ("blocks.3.3", 0, 384, 5, 128),
    ("blocks.3.4", 0, 512, 3, 128),
    ("blocks.3.5", 0, 512, 3, 128),
]


def build(size: int) -> keras.Model:
    """Pixels in, one logit out. Batch normalisation is folded into the convolutions."""
    images = keras.Input((size, size, 3))
    x = layers.Rescaling((1 / IMAGENET_STD).tolist(), (-IMAGENET_MEAN / IMAGENET_STD).tolist())(
        images
    )
    for name, filters, kernel, stride in _STEM:
        x = _convolve(x, name, filters, kernel, stride)
    for name, first, expanded, second, filters in _BOTTLENECKS:
        stride = 2 if name.endswith(".0") else 1
        y = _convolve(x, f"{name}.dw_start", None, first, relu=False) if first else x
        y = _convolve(y, f"{name}.pw_exp", expanded)
        y = _convolve(y, f"{name}.dw_mid", None, second, stride) if second else y
        y = _convolve(y, f"{name}.pw_proj", filters, relu=False)
        x = y if stride == 2 else layers.Add()([x, y])
    x = layers.GlobalAveragePooling2D()(_convolve(x, "blocks.4.0", 960))
    return keras.Model(images, layers.Dense(1, kernel_initializer="zeros", name="logit")(x))


def pretrained(size: int) -> keras.Model:
    model, tensors = build(size), load_file(MOBILENET.fetch())
    for layer in model.layers:
        if isinstance(layer, layers.Conv2D | layers.DepthwiseConv2D):
            kernel, bias = _folded(tensors, layer.name)
            order = (2, 3, 1, 0) if isinstance(layer, layers.Conv2D) else (2, 3, 0, 1)
            layer.set_weights([kernel.transpose(order), bias])
    return model


def _convolve(
    x: keras.KerasTensor,
    name: str,
    filters: int | None,
    kernel: int = 1,
    stride: int = 1,
    relu: bool = True,
) -> keras.KerasTensor:
    """Depthwise if `filters` is None."""
    options = {"strides": stride, "name": name, "activation": "relu" if relu else None}
    if stride == 1:
        options["padding"] = "same"
    else:  # Keras would pad one side only, and the weights were trained with both.
        x = layers.ZeroPadding2D(kernel // 2)(x)
    if filters is None:
        return layers.DepthwiseConv2D(kernel, **options)(x)
    return layers.Conv2D(filters, kernel, **options)(x)


def _folded(tensors: dict[str, Array], name: str) -> tuple[Array, Array]:
    if name == "conv_stem":
        kernel, norm = tensors["conv_stem.weight"], "bn1"
    else:
        kernel = tensors[f"{name}.conv.weight"]
        norm = f"{name}.bn" if f"{name}.bn.weight" in tensors else f"{name}.bn1"
    scale = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
    bias = tensors[f"{norm}.bias"] - tensors[f"{norm}.running_mean"] * scale
    return kernel * scale[:, None, None, None], bias
