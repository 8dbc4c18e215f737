"""Painting on float32 RGB canvases whose values run from 0 to 255."""

import cv2
import numpy as np

from ml.arrays import Array, Image
from ml.synthesis.scene import Random


def to_image(canvas: Array) -> Image:
    return cv2.convertScaleAbs(np.maximum(canvas, 0))


def spread(plane: Array) -> Array:
    """One channel as three. NumPy broadcasts over a last axis of three very slowly."""
    return cv2.cvtColor(plane.astype(np.float32, copy=False), cv2.COLOR_GRAY2RGB)


def fill(canvas: Array, colour: Array | float) -> Array:
    pixel = np.broadcast_to(np.asarray(colour, np.float32), (1, 1, 3))
    return cv2.repeat(np.ascontiguousarray(pixel), *canvas.shape[:2])


def blend(under: Array, over: Array, opacity: Array) -> Array:
    return np.asarray(under + (over - under) * spread(opacity))


def waves(canvas: Array, cells: int, random: Random) -> Array:
    """A smooth random plane of the canvas's size, with values of about -1 to 1."""
    coarse = random.uniform(-1, 1, (cells, cells)).astype(np.float32)
    return cv2.resize(coarse, canvas.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def ramp(canvas: Array, angle: float) -> Array:
    """Each pixel's distance from the centre along a direction, in pixels."""
    rows, columns = (np.arange(side, dtype=np.float32) - side / 2 for side in canvas.shape[:2])
    return np.asarray(np.add.outer(rows * float(np.sin(angle)), columns * float(np.cos(angle))))


def recolour(canvas: Array, saturation: float, gains: Array, black: float = 0) -> Array:
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])
    matrix = np.column_stack([mix * gains[:, None] * (1 - black / 255), np.full(3, black)])
    return cv2.transform(canvas, matrix)
