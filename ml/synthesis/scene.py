"""A face with its surroundings: what every generator takes and gives."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ml.arrays import Array, Image
from ml.detect import Face
from ml.resize import resize

Random = np.random.Generator
FACE_SIZE = 104  # The gate's crops show no more detail than this.
_MASK_SIZE = 80


@dataclass(frozen=True)
class Scene:
    image: Image
    face: Face

    def window(self, sides: float, above: float, below: float) -> "Scene":
        """The part within so many face widths of the face's centre."""
        face = self.face
        left, top = (
            max(round(face.x - sides * face.size), 0),
            max(round(face.y - above * face.size), 0),
        )
        right, bottom = round(face.x + sides * face.size), round(face.y + below * face.size)
        return Scene(
            self.image[top:bottom, left:right], replace(face, x=face.x - left, y=face.y - top)
        )

    def scaled(self, factor: float) -> "Scene":
        height, width = (max(round(side * factor), 1) for side in self.image.shape[:2])
        face = self.face
        moved = replace(face, x=face.x * factor, y=face.y * factor, size=face.size * factor)
        return Scene(resize(self.image, width, height), moved)

    def compact(self) -> "Scene":
        """A copy small enough that thousands fit in memory."""
        return self.window(2.2, 2.2, 2.8).scaled(min(FACE_SIZE / self.face.size, 1))

    def skin(self) -> Array:
        cheeks = self.window(0.25, 0.05, 0.2).image
        return np.asarray(np.percentile(cheeks[::3, ::3].reshape(-1, 3), 65, axis=0), np.float32)

    def silhouette(self) -> Array:
        """How much of each pixel is the person, from 0 to 1."""
        mask = cv2.resize(self._rough_silhouette, self.image.shape[1::-1])
        return np.asarray(np.clip(3 * mask - 1, 0, 1))

    @cached_property
    def _rough_silhouette(self) -> Array:
        small = self.scaled(_MASK_SIZE / max(self.image.shape))
        rows, columns = np.indices(small.image.shape[:2])
        x, y = (columns - small.face.x) / small.face.size, (rows - small.face.y) / small.face.size
        labels = np.full(x.shape, cv2.GC_BGD, np.uint8)
        for label, head, body in (
            (cv2.GC_PR_BGD, 1.35, 0.9),
            (cv2.GC_PR_FGD, 1.0, 0.0),
            (cv2.GC_FGD, 0.72, -0.2),
        ):
            in_head = np.hypot(x / 0.56, (y + 0.12) / 0.78) < head
            in_body = (y > 0) & (np.abs(x) < body + np.clip(2.2 * (y - 0.5), 0.35, 1.15))
            labels[in_head | in_body] = label
        if (labels == cv2.GC_BGD).sum() >= 10:  # GrabCut needs samples of the background.
            cv2.setRNGSeed(0)
            ground, person = np.zeros((2, 1, 65))
            cv2.grabCut(small.image, labels, (0, 0, 1, 1), ground, person, 2, cv2.GC_INIT_WITH_MASK)
        return cv2.GaussianBlur((labels & 1).astype(np.float32), (0, 0), 0.9)
