"""The same person in front of something else."""

import numpy as np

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
    canvas = scene.image.astype(np.float32)
    colour = np.full(3, 14) if dark else random.choice(_STUDIO_COLOURS)
    ground = fill(canvas, colour + random.normal(0, 3 if dark else 9, 3))
    ground *= spread(1 + random.uniform(0, 0.1) * waves(canvas, 2, random))
    return Scene(to_image(blend(ground, canvas, scene.silhouette())), scene.face)


def in_room(scene: Scene, room: Scene, random: Random) -> Scene:
    """Against the widest strip of `room` that is clear of its own person's head."""
    face, (height, width) = room.face, scene.image.shape[:2]
    left = room.image[:, : max(round(face.x - 0.7 * face.size), 8)]
    right = room.image[:, min(round(face.x + 0.7 * face.size), room.image.shape[1] - 8) :]
    strip = max(left, right, key=np.size)
    ground = resize(strip[: round(len(strip) * random.uniform(0.4, 0.7))], width, height)
    canvas = blend(ground.astype(np.float32), scene.image.astype(np.float32), scene.silhouette())
    return Scene(to_image(canvas), scene.face)
