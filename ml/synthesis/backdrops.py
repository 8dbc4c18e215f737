"""The same person in front of something else."""

import cv2
import numpy as np

from ml.arrays import Array
from ml.resize import resize
from ml.synthesis.paint import blend, fill, spread, to_image, waves
from ml.synthesis.scene import Random, Scene

_STUDIO_COLOURS = np.array(
    [
        (245, 245, 245),
        (215, 215, 215),
        (150, 150, 155),
        (70, 140, 220),
        (170, 200, 235),
        (195, 35, 40),
    ]
)


def on_plain_ground(scene: Scene, random: Random, dark: bool = False) -> Scene:
    colour = np.full(3, 14) if dark else random.choice(_STUDIO_COLOURS)
    ground = fill(scene.image, colour + random.normal(0, 3 if dark else 9, 3))
    ground *= spread(1 + random.uniform(0, 0.1) * waves(ground, 2, random))
    return _before(scene, ground)


def in_room(scene: Scene, room: Scene, random: Random) -> Scene:
    """Against the widest strip of `room` that is clear of its own person's head."""
    face, (height, width) = room.face, scene.image.shape[:2]
    left = room.image[:, : max(round(face.x - 0.7 * face.size), 8)]
    right = room.image[:, min(round(face.x + 0.7 * face.size), room.image.shape[1] - 8) :]
    strip = max(left, right, key=np.size)
    ground = resize(strip[: round(len(strip) * random.uniform(0.4, 0.7))], width, height)
    return _before(scene, ground.astype(np.float32))


def in_clutter(scene: Scene, random: Random) -> Scene:
    """Before doors, frames and shelves: straight edges that run behind a person, not across one."""
    height, width = scene.image.shape[:2]
    wall = random.uniform(60, 250)
    ground = fill(scene.image, wall + random.normal(0, 12, 3))
    tilt = random.normal(0, 8)
    for _ in range(random.integers(2, 14)):
        centre = random.uniform(-0.1, 1.1, 2) * (width, height)
        sides = np.exp(random.uniform(-3.5, 0.3, 2)) * width
        corners = cv2.boxPoints((centre.tolist(), sides.tolist(), tilt + random.normal(0, 4)))
        colour = random.uniform(10, 270) + random.normal(0, 22, 3)
        cv2.fillConvexPoly(ground, corners.astype(np.int32), colour.tolist())
    ground = cv2.GaussianBlur(ground, (0, 0), random.uniform(0.6, 1.8))
    ground *= spread(1 + 0.2 * waves(ground, 3, random) + 0.03 * waves(ground, 24, random))
    return _before(scene, ground)


def elsewhere(scene: Scene, room: Scene, random: Random) -> Scene:
    """The scene with a backdrop of any kind."""
    choice = random.random()
    if choice < 0.4:
        return on_plain_ground(scene, random, dark=choice < 0.1)
    return in_room(scene, room, random) if choice < 0.65 else in_clutter(scene, random)


def _before(scene: Scene, ground: Array) -> Scene:
    canvas = blend(ground, scene.image.astype(np.float32), scene.silhouette())
    return Scene(to_image(canvas), scene.face)
