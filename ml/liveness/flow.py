"""Follows a face's texture from a frontal view to a turned one."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.arrays import Array
from ml.locate import Sighting

# A patch is a small grey square with the eyes' centres and the base of the nose at fixed places.
SIZE = 80
MIDLINE, EYE_LEVEL, EYE_DISTANCE, NOSE_DROP = 40, 22.5, 32, 25.5
Y, X = np.indices((SIZE, SIZE), np.float32)
# The inner face, which stays in view through a turn, as the unit disc.
ACROSS, DOWN = (X - MIDLINE) / 25, (Y - 38) / 29
FACE = np.hypot(ACROSS, DOWN) <= 1
QUADRATIC = np.dstack([ACROSS**i * DOWN**j for i in range(3) for j in range(3 - i)])

_SHEARS = (-0.3, -0.15, 0.0, 0.15, 0.3)


@dataclass(frozen=True)
class Flow:
    vectors: Array  # Where each pixel of the frontal patch went.
    trust: Array  # From 0 to 1: how well the views agree around each pixel, once matched.
    likeness: float  # Their correlation over the whole face.


def patch(sighting: Sighting) -> bytes:
    """The face's fine texture, with light and contrast evened out."""
    points = sighting.landmarks
    right, left = points[:2].mean(axis=0), points[2:4].mean(axis=0)
    middle, distance = (right + left) / 2, max(float(np.linalg.norm(right - left)), 1.0)
    across = (right - left) / distance
    down = np.array([-across[1], across[0]])
    drop = max(float((points[4] - middle) @ down), 0.3 * distance)
    scale = np.array([across * EYE_DISTANCE / distance, down * NOSE_DROP / drop])
    # Sampling at twice the size and halving keeps a large face from aliasing.
    move = 2 * np.column_stack([scale, np.array([MIDLINE, EYE_LEVEL]) - scale @ middle + 0.25])
    crop = cv2.warpAffine(sighting.image, move, (2 * SIZE,) * 2, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (SIZE, SIZE)).astype(np.float32)
    detail = _blur(grey, 0.7) - _blur(grey, 4)
    contrast = np.sqrt(_blur(detail * detail, 6))
    even = detail / (contrast + 0.3 * contrast.mean() + 1e-3)
    return bytes(np.clip(128 + 50 * even, 0, 255).astype(np.uint8).tobytes())


def follow(frontal: bytes, turned: bytes) -> Flow:
    """Matches in three passes, each from the last: a shear, a smooth warp, then every pixel."""
    before, after = (np.frombuffer(p, np.uint8).reshape(SIZE, SIZE) for p in (frontal, turned))
    vectors = _best_shear(before, after)
    vectors += _dense(before, _warp(after, vectors), finest=1)
    vectors = QUADRATIC @ np.linalg.lstsq(QUADRATIC[FACE], vectors[FACE])[0]
    rest = _dense(before, _warp(after, vectors), finest=0)
    vectors = rest + _warp(vectors, rest)

    a, b = (view.astype(np.float32) - 128 for view in (before, _warp(after, vectors)))
    local = _blur(a * b, 3) / np.sqrt(_blur(a * a, 3) * _blur(b * b, 3) + 1)
    a, b = a[FACE], b[FACE]
    return Flow(vectors, np.clip(local, 0, 1), float(a @ b / np.sqrt((a @ a) * (b @ b) + 1)))


def _best_shear(before: Array, after: Array) -> Array:
    """The nose cannot set the shear: on a head it leaves the mouth behind, on a picture not."""
    fits = []
    for shear in _SHEARS:
        vectors = np.dstack([shear * (Y - EYE_LEVEL), np.zeros_like(Y)])
        surroundings = _warp(after, vectors)[8:74, 10:70]
        scores = cv2.matchTemplate(surroundings, before[12:70, 18:62], cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        fits.append((score, vectors + np.array([x - 8 + shear * (y - 4), y - 4], np.float32)))
    return max(fits, key=lambda fit: fit[0])[1]


def _dense(before: Array, after: Array, finest: int) -> Array:
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    search.setFinestScale(finest)
    search.setPatchStride(4)
    search.setGradientDescentIterations(12)
    search.setVariationalRefinementIterations(3)
    return search.calc(before, after, np.zeros((SIZE, SIZE, 2), np.float32))


def _warp(view: Array, vectors: Array) -> Array:
    x, y = X + vectors[..., 0], Y + vectors[..., 1]
    return cv2.remap(view, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _blur(view: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(view, (0, 0), sigma)
