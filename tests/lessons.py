"""Frames with something to teach the shipped gate: a kind of attack that it lets through."""

from functools import cache

import cv2
import numpy as np

from ml.decode import decode
from ml.pipeline import Pipeline
from tests import pictures

RECORDINGS = 3


def _framed(number):
    turn = cv2.getRotationMatrix2D((222, 115), number % 7 - 3, 1.15 + number % 4 / 20)
    turn[:, 2] += (34, 110)
    image = cv2.warpAffine(decode(pictures.OWNER), turn, (512, 480), borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(image, alpha=1 - number / 100)


def _tinted(number, strength):
    """Like a replay through a green filter, with nothing else to give it away."""
    return (_framed(number) * np.array([1 - strength, 1, 1 - strength])).astype(np.uint8)


@cache
def _strength():
    """The strongest tint that the shipped gate accepts in most frames."""
    pipeline = Pipeline.load()
    for strength in np.arange(0.6, 0, -0.05):
        frames = (decode(pictures.encode(_tinted(number, strength))) for number in range(15))
        if all(pipeline.screen([frame]).verdict == "live" for frame in frames):
            return strength
    raise AssertionError("The gate accepts no tint, so these tests need another lesson.")


def recording(index):
    """Five live frames and five attacks, in turn, as (JPEG, the right answer in the queue)."""
    for step, number in enumerate(range(index, 5 * RECORDINGS, RECORDINGS)):
        yield pictures.encode(_framed(number)), "live"
        if step < 2:
            yield pictures.recapture(seed=number), "screen"
        else:
            yield pictures.encode(_tinted(number, _strength())), "other"
