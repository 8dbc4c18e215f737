"""A hand that holds a sheet by one edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.arrays import Array
from ml.synthesis.paint import blend, fill, spread, waves
from ml.synthesis.scene import Random


@dataclass(frozen=True)
class Limb:
    start: Array
    end: Array
    radius: float
    nail: bool = False


def grip(
    point: Array, inward: Array, finger: float, random: Random
) -> tuple[list[Limb], list[Limb]]:
    """The limbs behind the sheet and those in front, for a hand at `point` on its edge."""
    along = np.array([-inward[1], inward[0]])
    down = np.array([0, 1])
    reach = inward + random.uniform(-0.5, 0.5) * along - random.uniform(0, 0.5) * down
    reach /= np.linalg.norm(reach)
    palm = point - finger * (random.uniform(4, 6) * inward - 2 * down)
    elbow = palm + 20 * finger * (down - random.uniform(0, 0.8) * inward)
    behind = [Limb(elbow, palm, 2.8 * finger), Limb(palm + 2 * finger * down, palm, 3.6 * finger)]
    count = int(random.integers(2, 5))
    fingers = []
    for index in range(count):
        tip = point + (index - count / 2) * random.uniform(1.9, 2.3) * finger * along
        knuckle = tip - random.uniform(3, 4.5) * finger * reach
        behind.append(Limb(palm, knuckle, 1.15 * finger))
        fingers.append(
            Limb(knuckle, tip + random.uniform(-0.4, 1.2) * finger * reach, finger, True)
        )
    if random.random() < 0.5:
        return behind, fingers
    tip = point + random.uniform(0.2, 2) * finger * reach
    return behind + fingers, [Limb(palm + finger * down, tip, 1.25 * finger, True)]


def draw(canvas: Array, limbs: list[Limb], skin: Array, random: Random) -> None:
    """Paints rounded, shaded limbs that cast a soft shadow."""
    light = random.uniform(-0.3, 0.3, 2).tolist()
    for limb in limbs:
        ends = np.array([limb.start, limb.end])
        left, top = np.maximum(ends.min(axis=0) - 1.6 * limb.radius, 0).astype(int)
        right, bottom = np.maximum(ends.max(axis=0) + 1.6 * limb.radius, 0).astype(int)
        patch = canvas[top:bottom, left:right]
        if not patch.size:
            continue
        rows, columns = np.indices(patch.shape[:2], np.float32)
        x, y = columns + float(left - limb.start[0]), rows + float(top - limb.start[1])
        dx, dy = (limb.end - limb.start).tolist()
        share = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        radius = limb.radius * (1.1 - 0.2 * share)
        u, v = (x - share * dx) / radius, (y - share * dy) / radius
        distance = np.hypot(u, v)
        shade = 0.62 + 0.42 * np.sqrt(np.clip(1 - distance**2, 0, 1)) + light[0] * u + light[1] * v
        flesh = fill(patch, skin) * spread(shade + 0.06 * waves(patch, 7, random))
        if limb.nail:
            nail = np.clip(4 - 6 * np.hypot(x - dx, y - dy) / limb.radius, 0, 1)
            flesh = blend(flesh, flesh * 0.9 + 38, nail * random.random())
        patch *= spread(1 - 0.45 * np.clip(1.45 - distance, 0, 0.45))
        patch[:] = blend(patch, flesh, cv2.blur(np.clip((1 - distance) * radius, 0, 1), (2, 2)))
