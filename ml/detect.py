"""Finds faces with dlib's MMOD network, from the largest down."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ml.arrays import Image
from ml.networks.runtime import Network, converted
from ml.networks.sources import MMOD
from ml.resize import resize

# A face at least this share of the largest one's width is a rival; a smaller one, a bystander.
RIVAL_RATIO = 0.7

# The network fires on faces of about 70 to 110 pixels; cell c is centred on pixel 8c + 14.
_WINDOW, _SMALLEST_IN_WINDOW = 85, 70
_CELL, _FIRST_CELL = 8, 14
_STEP = 0.7
_BORDER = 12  # Without one, a face that fills the frame is missed.
_NEUTRAL = (123, 117, 104)  # The colour that the network reads as zero.
_SMALLEST_FACE = 36
_MAX_LEVEL_PIXELS = 1_300_000
_MIN_CONFIDENCE = 0.0
_CONFIDENT = 0.5  # A weaker hit may be a false one, so it does not end the search.


@dataclass(frozen=True)
class Face:
    """A square box: its centre and side."""

    x: float
    y: float
    size: float
    confidence: float

    def overlaps(self, other: "Face") -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < 0.5 * max(self.size, other.size)


@dataclass(frozen=True)
class Detector:
    network: Network

    @classmethod
    def load(cls) -> Self:
        return cls(converted("mmod", MMOD))

    def find(self, image: Image, near: Face | None = None, quick: bool = False) -> list[Face]:
        """Faces, largest first. Those too small to rival the largest may be left out.

        With `near`, a face of the previous frame, only its surroundings are searched while it
        is still there: fast, but blind to other faces. With `quick`, the picture is never
        enlarged, so tiny faces are missed.
        """
        if near and (faces := self._track(image, near)):
            return faces
        height, width = image.shape[:2]
        scale = _WINDOW / (0.8 * min(height, width))
        finest = min(
            1 if quick else _SMALLEST_IN_WINDOW / _SMALLEST_FACE,
            math.sqrt(_MAX_LEVEL_PIXELS / (height * width)),
        )
        hits: list[Face] = []
        while True:
            hits += self._scan(image, min(scale, finest))
            faces = _merge(hits)
            if sure := [face for face in faces if face.confidence >= _CONFIDENT]:
                finest = min(finest, _SMALLEST_IN_WINDOW / (RIVAL_RATIO * sure[0].size))
            if scale >= 0.9 * finest:
                return sure or faces
            scale /= _STEP

    def _track(self, image: Image, near: Face) -> list[Face]:
        left, top = (max(round(centre - near.size), 0) for centre in (near.x, near.y))
        region = image[top : round(near.y + near.size), left : round(near.x + near.size)]
        if not region.size:
            return []
        return [
            Face(face.x + left, face.y + top, face.size, face.confidence)
            for face in _merge(self._scan(region, _WINDOW / near.size))
            if face.confidence >= _CONFIDENT
        ]

    def _scan(self, image: Image, scale: float) -> list[Face]:
        height, width = (max(round(side * scale), _CELL) for side in image.shape[:2])
        level = resize(image, width, height)
        level = cv2.copyMakeBorder(
            level, _BORDER, _BORDER, _BORDER, _BORDER, cv2.BORDER_CONSTANT, value=_NEUTRAL
        )
        scores = self.network(cv2.cvtColor(level, cv2.COLOR_RGB2RGBA)[None])[0, 0]
        return [
            Face(
                (_CELL * int(column) + _FIRST_CELL - _BORDER) / scale,
                (_CELL * int(row) + _FIRST_CELL - _BORDER) / scale,
                _WINDOW / scale,
                float(scores[row, column]),
            )
            for row, column in np.argwhere(scores > _MIN_CONFIDENCE)
        ]


def _merge(hits: list[Face]) -> list[Face]:
    """One face per cluster of hits, at their weighted mean, which is finer than the grid."""
    faces = []
    hits = sorted(hits, key=lambda hit: -hit.confidence)
    while hits:
        best = hits[0]
        cluster = np.array([(h.x, h.y, h.size, h.confidence) for h in hits if best.overlaps(h)])
        x, y, size = np.average(cluster[:, :3], axis=0, weights=cluster[:, 3]).tolist()
        faces.append(Face(x, y, size, best.confidence))
        hits = [hit for hit in hits if not best.overlaps(hit)]
    return sorted(faces, key=lambda face: -face.size)
