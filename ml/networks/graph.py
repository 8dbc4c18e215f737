"""A small builder for ONNX graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ml.arrays import Array

IMAGENET_MEAN = 255 * np.array([0.485, 0.456, 0.406])
IMAGENET_STD = 255 * np.array([0.229, 0.224, 0.225])


class Graph:
    """Collects nodes. Its one input is a batch of images: uint8, channels last."""

    def __init__(self, height: int | str, width: int | str, channels: int = 3) -> None:
        self._input = helper.make_tensor_value_info(
            "images", TensorProto.UINT8, ["batch", height, width, channels]
        )
        self._sides = (height, width)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def pixels(self, mean: Sequence[float] = ()) -> str:
        """The input as floats, channels first, less `mean`."""
        planes = self.add("Transpose", "images", perm=[0, 3, 1, 2])
        floats = self.floats(planes)
        if not mean:
            return floats
        # A whole plane of each, since broadcasting three numbers is over ten times slower.
        sides = [int(side) for side in self._sides]
        return self.add("Sub", floats, np.tile(np.reshape(mean, (1, 3, 1, 1)), sides))

    def floats(self, x: str) -> str:
        return self.add("Cast", x, to=TensorProto.FLOAT)

    def constant(self, value: Array, name: str | None = None) -> str:
        name = name or f"constant{len(self._constants)}"
        value = value.astype(np.float32) if value.dtype == np.float64 else value
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def finish(self, output: str) -> bytes:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "facegate", [self._input], [result], self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
