"""Pictures for trying the pipeline without a camera, all made from one portrait."""

import cv2
import numpy as np

from ml.arrays import Image
from ml.detect import Face
from ml.synthesis import camera, media
from ml.synthesis.attacks import held_up
from ml.synthesis.scene import Scene


def relit(image: Image) -> Image:
    """The same photo, warmer, dimmer, turned a little and framed closer."""
    height, width = image.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 4), 4, 1.15)
    framed = cv2.warpAffine(image, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
    return camera.tone(camera.cast(framed, warmth=0.08), gain=0.88)


def recaptured(image: Image, face: Face, seed: int = 0) -> Image:
    """A simulation of the photo on a phone that someone holds up to a camera."""
    random = np.random.default_rng(seed)
    portrait = Scene(image, face)
    # Out of focus, so that the portrait's own face is not found behind the phone.
    holder = Scene(cv2.GaussianBlur(image, (0, 0), face.size / 5), face)
    return held_up(media.screen(portrait, random), holder, random, face_size=140).image
