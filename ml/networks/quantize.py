"""8-bit graphs, used only where they agree with their float twins on this processor."""

import logging
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import InferenceSession, quantization

from ml.arrays import Array, Image
from ml.decode import decode
from ml.networks.runtime import Network
from ml.portraits import COLLINS, HOPPER


def portraits() -> list[Image]:
    return [decode(path.read_bytes()) for path in (COLLINS, HOPPER)]


def checked(quantized: bytes, exact: bytes, batches: Sequence[Array], tolerance: float) -> bytes:
    """`quantized` if its relative error is within `tolerance`, and `exact` if not.

    8-bit kernels can overflow on processors without VNNI.
    """
    ours, theirs = (
        np.concatenate([network(batch).ravel() for batch in batches])
        for network in (Network(quantized), Network(exact))
    )
    return (
        quantized if np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs) else exact
    )


def activation_ranges(graph: bytes, batches: Sequence[Array]) -> dict[str, tuple[float, float]]:
    """The least and greatest value that each convolution reads or passes on."""
    model = onnx.load_from_string(graph)
    # The quantiser folds a ReLU into the convolution before it, whose range is then the ReLU's.
    folded = {node.input[0]: node.output[0] for node in model.graph.node if node.op_type == "Relu"}
    convolutions = [node for node in model.graph.node if node.op_type == "Conv"]
    inputs = {node.input[0]: node.input[0] for node in convolutions}
    outputs = {node.output[0]: folded.get(node.output[0], node.output[0]) for node in convolutions}
    watched = inputs | outputs
    names = sorted(set(watched.values()))
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    seen = np.array(
        [[(x.min(), x.max()) for x in session.run(names, {"images": batch})] for batch in batches]
    )
    limits = dict(zip(names, zip(seen.min((0, 2)), seen.max((0, 2)), strict=True), strict=True))
    return {name: (float(limits[at][0]), float(limits[at][1])) for name, at in watched.items()}


def quantize_convolutions(
    graph: bytes, batches: Sequence[Array], ranges: Mapping[str, Sequence[float]] | None = None
) -> bytes:
    """Activation ranges are those that `batches` reach, unless `ranges` gives them."""
    overrides = {
        name: [{"rmin": np.array(low, np.float32), "rmax": np.array(high, np.float32)}]
        for name, (low, high) in (ranges or {}).items()
    }

    class Reader(quantization.CalibrationDataReader):
        feeds = iter([{"images": batch} for batch in batches])

        def get_next(self) -> dict[str, Array] | None:
            return next(self.feeds, None)

    logging.disable(logging.WARNING)  # The quantiser gives advice through the root logger.
    try:
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
            source.write_bytes(graph)
            quantization.quantize_static(
                source,
                target,
                Reader(),
                quant_format=quantization.QuantFormat.QOperator,
                op_types_to_quantize=["Conv", "Relu"],
                per_channel=True,
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"TensorQuantOverrides": overrides},
            )
            return target.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
