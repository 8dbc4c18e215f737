"""The stored form of an enrolled face.

A template keeps each photo's plain embedding and nothing derived from the stranger model or the
calibration, so either can change without anyone enrolling again.
"""

import struct

import numpy as np

from ml.arrays import Array
from ml.matching.embedders import DIMENSIONS

_FORMAT = 1
_HEADER = struct.Struct("<B15s")  # The format, and the embedder's name.
_ROW = np.dtype(("<f4", DIMENSIONS))


class BadTemplate(ValueError):
    pass


def pack(embedder: str, embeddings: Array) -> bytes:
    return _HEADER.pack(_FORMAT, embedder.encode()) + embeddings.astype("<f4").tobytes()


def unpack(embedder: str, template: bytes) -> Array:
    header, rows = template[: _HEADER.size], template[_HEADER.size :]
    if header != _HEADER.pack(_FORMAT, embedder.encode()):
        raise BadTemplate(f"This is not a {embedder} template of format {_FORMAT}.")
    if not rows or len(rows) % _ROW.itemsize:
        raise BadTemplate("The template is cut off.")
    return np.frombuffer(rows, _ROW)
