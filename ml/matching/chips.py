"""Aligns a face: the upright, evenly scaled square that an embedder expects."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.arrays import Array, Image
from ml.locate import Sighting

# Where dlib puts the five landmarks in a unit square. Complex, so that a product turns and scales.
_MEAN_FACE = np.array([0.85957, 0.64606, 0.12058, 0.33409, 0.49011]) + 1j * np.array(
    [0.21350, 0.22897, 0.21373, 0.22906, 0.62780]
)
_MAX_OVERSAMPLING = 4


@dataclass(frozen=True)
class Layout:
    """A chip's side, and the side and top left corner of the unit square in it, in pixels."""

    size: int
    face: float
    corner: complex

    def cut(self, sighting: Sighting) -> Image:
        found = sighting.landmarks.astype(float) @ np.array([1, 1j])
        wanted = _MEAN_FACE * self.face + self.corner
        # A warp reads four pixels for each that it writes, so a large face would alias.
        over = min(max(round(found.std() / wanted.std()), 1), _MAX_OVERSAMPLING)
        wanted = wanted * over + (over - 1) * (0.5 + 0.5j)
        chip = cv2.warpAffine(sighting.image, _similarity(found, wanted), (self.size * over,) * 2)
        return cv2.resize(chip, (self.size, self.size), interpolation=cv2.INTER_AREA)


def _similarity(source: Array, target: Array) -> Array:
    centred = source - source.mean()
    turn = np.vdot(centred, target) / np.vdot(centred, centred)
    shift = target.mean() - turn * source.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


DLIB_LAYOUT = Layout(150, 100, 25 + 25j)
# SFace was trained with the eyes' centres 35.2 pixels apart, about (55.9, 51.6).
SFACE_LAYOUT = Layout(112, 67.06, 23.04 + 36.76j)
