"""Picks the one face that a picture is about."""

from dataclasses import dataclass, replace
from typing import Any, Self

import cv2
import dlib
import numpy as np

from ml import quality
from ml.arrays import Array, Image
from ml.detect import RIVAL_RATIO, Detector, Face
from ml.networks.sources import LANDMARKS
from ml.verdict import Verdict

_MAX_GAIN = 16
_MAX_FACES = 4
_SIZE_PER_SPREAD = 4.5


@dataclass(frozen=True)
class Sighting:
    """A face in its picture. The gate and the embedder both take this, so they see one face."""

    image: Image
    face: Face
    # Five points: the outer and inner corner of the eye on the picture's right, the same for
    # the other eye, and the base of the nose.
    landmarks: Array


@dataclass(frozen=True)
class Unusable:
    verdict: Verdict
    advice: str


@dataclass(frozen=True)
class Locator:
    detector: Detector
    predictor: Any

    @classmethod
    def load(cls) -> Self:
        return cls(Detector.load(), dlib.shape_predictor(str(LANDMARKS.fetch())))

    def locate(self, image: Image, near: Face | None = None) -> Sighting | Unusable:
        faces = self.find(image, near)
        if not faces:
            return Unusable(Verdict.NO_FACE, "No face was found. Look at the camera.")
        sightings = [self.sight(image, face) for face in faces[:_MAX_FACES]]
        first, *others = sorted(sightings, key=lambda sighting: -sighting.face.size)
        if others and others[0].face.size >= RIVAL_RATIO * first.face.size:
            return Unusable(Verdict.MULTIPLE_FACES, "Only one person may be in the picture.")
        if advice := quality.advice(image, first.face):
            return Unusable(Verdict.LOW_QUALITY, advice)
        return first

    def find(self, image: Image, near: Face | None = None) -> list[Face]:
        """A face in dim light, haze or against a window shows only once contrast is evened out."""
        return self.detector.find(image, near) or self.detector.find(_equalised(image), quick=True)

    def sight(self, image: Image, face: Face) -> Sighting:
        """The detector sizes a face in coarse steps, so first landmarks refine the box."""
        rough = self._landmarks(image, face)
        spread = float(np.sqrt(rough.var(axis=0).sum()))
        size = min(max(_SIZE_PER_SPREAD * spread, 0.85 * face.size), 1.15 * face.size)
        face = replace(face, size=size)
        return Sighting(image, face, self._landmarks(image, face))

    def _landmarks(self, image: Image, face: Face) -> Array:
        half = face.size / 2
        corners = (face.x - half, face.y - half, face.x + half, face.y + half)
        shape = self.predictor(np.ascontiguousarray(image), dlib.rectangle(*map(round, corners)))
        return np.array([(point.x, point.y) for point in shape.parts()], np.float32)


def _equalised(image: Image) -> Image:
    gain = min(255 / (int(image[::8, ::8].max()) + 1), _MAX_GAIN)
    luma, *colour = cv2.split(
        cv2.cvtColor(cv2.convertScaleAbs(image, alpha=gain), cv2.COLOR_RGB2YCrCb)
    )
    luma = cv2.createCLAHE(clipLimit=4, tileGridSize=(4, 4)).apply(luma)
    return cv2.cvtColor(cv2.merge([luma, *colour]), cv2.COLOR_YCrCb2RGB)
