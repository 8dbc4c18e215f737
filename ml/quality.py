"""Stops a face that the gate could not judge fairly, and says what to change."""

from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from ml.arrays import Image
from ml.detect import Face
from ml.resize import crop_square

MIN_FACE_SIZE = 56
MIN_BRIGHTNESS = 28
MIN_SHARPNESS = 0.085


class Advice(StrEnum):
    TOO_SMALL = "The face is too small. Move closer."
    TOO_DARK = "The face is too dark. Add light."
    BLURRED = "The face is blurred. Hold still and clean the lens."
    COLOURLESS = "The picture is greyscale or infrared. Use a colour camera."


@dataclass(frozen=True)
class Quality:
    brightness: float  # Of the face's lit parts, so that dark skin in good light passes.
    sharpness: float  # Fine detail over contrast, so that dim light does not read as blur.
    colourless: bool


def measure(image: Image, face: Face) -> Quality:
    crop = crop_square(image, face.x, face.y, 0.8 * face.size, 48)
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = cv2.Laplacian(cv2.GaussianBlur(grey, (3, 3), 0), cv2.CV_32F)[2:-2, 2:-2]
    sample = image[::16, ::16].astype(np.int16)
    return Quality(
        brightness=float(np.sort(grey, axis=None)[grey.size * 9 // 10]),
        sharpness=float(detail.std() / (grey.std() + 1e-3)),
        colourless=bool(np.abs(sample[..., 0] - sample[..., 2]).max() <= 2),
    )


def advice(image: Image, face: Face) -> Advice | None:
    """What the person should change, or None if the face will do."""
    if face.size < MIN_FACE_SIZE:
        return Advice.TOO_SMALL
    quality = measure(image, face)
    if quality.brightness < MIN_BRIGHTNESS:
        return Advice.TOO_DARK
    if quality.sharpness < MIN_SHARPNESS:
        return Advice.BLURRED
    if quality.colourless:
        return Advice.COLOURLESS
    return None
