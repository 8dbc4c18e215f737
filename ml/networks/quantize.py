"""8-bit graphs, used only where they agree with their float twins on this processor."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnxruntime import quantization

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


def quantize_convolutions(graph: bytes, batches: Sequence[Array]) -> bytes:
    """Activation ranges are those that `batches` reach."""

    class Reader(quantization.CalibrationDataReader):  # type: ignore[misc]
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
            )
            return target.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
