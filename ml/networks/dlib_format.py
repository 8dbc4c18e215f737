"""Reads the layers of a network that dlib serialised."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ml.arrays import Array
from ml.networks.graph import Graph

PIXEL_MEAN = (122.782, 117.001, 104.298)
_PIXEL_SCALE = 256
_BATCH_NORM_EPSILON = 1e-4
_LAYER_TAG = re.compile(rb"\x05con_4|\x07affine_|\x07bn_con2|\x04fc_2")


@dataclass
class Convolution:
    """A convolution with the normalisation that follows it folded in."""

    kernel: Array
    bias: Array
    stride: int
    padding: int

    def apply(self, graph: Graph, x: str) -> str:
        return graph.add(
            "Conv", x, self.kernel, self.bias, strides=[self.stride] * 2, pads=[self.padding] * 4
        )

    def fold(self, scale: Array, shift: Array) -> None:
        self.kernel = self.kernel * scale[:, None, None, None]
        self.bias = self.bias * scale + shift


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def integer(self) -> int:
        """A length byte, then that many little-endian bytes. None that we read is negative."""
        start = self.offset + 1
        self.offset = start + (self.data[self.offset] & 0x0F)
        return int.from_bytes(self.data[start : self.offset], "little")

    def tensor(self) -> Array:
        _version, *shape = (self.integer() for _ in range(5))
        values = np.frombuffer(self.data, "<f4", int(np.prod(shape)), self.offset)
        self.offset += values.nbytes
        return values

    def skip_view(self) -> None:
        for _ in range(5):
            self.integer()


def read_layers(path: Path) -> tuple[list[Convolution], Array | None]:
    """The convolutions in order, and the weights of the dense layer if there is one."""
    reader = _Reader(path.read_bytes())
    layers: list[Convolution] = []
    dense = None
    while tag := _LAYER_TAG.search(reader.data, reader.offset):
        reader.offset = tag.end()
        match tag.group()[1:]:
            case b"con_4":
                values = reader.tensor()
                filters, rows, columns, stride, _, padding = (reader.integer() for _ in range(6))
                kernel = values[:-filters].reshape(filters, -1, rows, columns)
                layers.append(Convolution(kernel, values[-filters:], stride, padding))
            case b"affine_":
                layers[-1].fold(*reader.tensor().reshape(2, -1))
            case b"bn_con2":
                gamma, beta = reader.tensor().reshape(2, -1)
                reader.skip_view()
                reader.skip_view()
                _, _, mean, variance = (reader.tensor() for _ in range(4))
                scale = gamma / np.sqrt(variance + _BATCH_NORM_EPSILON)
                layers[-1].fold(scale, beta - mean * scale)
            case b"fc_2":
                outputs, inputs = reader.integer(), reader.integer()
                dense = reader.tensor().reshape(inputs, outputs)
    layers[0].kernel = layers[0].kernel / _PIXEL_SCALE
    return layers, dense
