"""Frames with something to teach the shipped gate: a kind of attack that it lets through."""

from functools import cache

import cv2
import numpy as np

from ml.decode import decode
from ml.pipeline import Pipeline
from tests import pictures

RECORDINGS = 3
YELLOW = (255, 255, 0)


def _framed(number):
    turn = cv2.getRotationMatrix2D((222, 115), number % 7 - 3, 1.15 + number % 4 / 20)
    turn[:, 2] += (34, 110)
    image = cv2.warpAffine(decode(pictures.OWNER), turn, (512, 480), borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(image, alpha=1 - number / 100)


def _captioned(number, opacity):
    """A replay with nothing to give it away but the player's captions and buttons."""
    plain, marked = _framed(number), _framed(number)
    for y in (120, 370):
        cv2.putText(marked, "REPLAY", (135 + number, y), cv2.FONT_HERSHEY_DUPLEX, 2, YELLOW, 5)
    for x in (135, 377):
        cv2.circle(marked, (x, 230 + number), 26, YELLOW, -1, cv2.LINE_AA)
    return cv2.addWeighted(marked, opacity, plain, 1 - opacity, 0)


@cache
def _opacity():
    """The boldest captions that the shipped gate accepts."""
    pipeline = Pipeline.load()
    for opacity in np.arange(1, 0, -0.1):
        frames = (decode(pictures.encode(_captioned(number, opacity))) for number in range(15))
        if all(pipeline.screen([frame]).verdict == "live" for frame in frames):
            return opacity
    raise AssertionError("The gate accepts no caption, so these tests need another lesson.")


def recording(index):
    """Five live frames and five attacks, in turn, as (JPEG, the right answer in the queue)."""
    for step, number in enumerate(range(index, 5 * RECORDINGS, RECORDINGS)):
        yield pictures.encode(_framed(number)), "live"
        if step < 2:
            yield pictures.recapture(seed=number), "screen"
        else:
            yield pictures.encode(_captioned(number, _opacity())), "other"
