"""A printed or displayed portrait, held up to a camera by someone else."""

import cv2
import numpy as np

from ml.arrays import Array
from ml.detect import Face
from ml.resize import crop_square
from ml.synthesis import hands
from ml.synthesis.media import Medium
from ml.synthesis.paint import blend, fill, ramp, spread, to_image, waves
from ml.synthesis.scene import FACE_SIZE, Random, Scene


def held_up(medium: Medium, holder: Scene, random: Random, face_size: int = FACE_SIZE) -> Scene:
    """A square frame, three faces wide, with the medium before the holder's face or chest."""
    size = 3 * face_size
    frame = _behind(holder, size, random)
    across, down = random.normal(0, 0.03 * size, 2).tolist()
    face = Face(size / 2 + across, size / 2 + down, face_size, 1.0)
    to_frame = _pose(medium.face, face, random)
    height, width = medium.canvas.shape[:2]
    bend = random.uniform(-1, 1, 2) * (medium.bends and random.random() < 0.7)
    # A bend about one axis bows the two edges that cross it.
    rows, columns = np.indices((size, size), np.float32)
    source = cv2.perspectiveTransform(cv2.merge([columns, rows]), np.linalg.inv(to_frame))
    x, y = cv2.split(source)
    u, v = (x - medium.face.x) / width, (y - medium.face.y) / height
    x = x + float(bend[0]) * width * (0.35 * u**3 + 0.1 * v**2)
    y = y + float(bend[1]) * height * u**2 * (0.2 + 0.4 * v)
    outline = np.ones((height, width), np.float32) if medium.outline is None else medium.outline
    opacity = cv2.remap(outline, x, y, cv2.INTER_LINEAR)
    surface = _lit(medium, float(bend[0]), float(frame.mean()), random)
    picture = cv2.remap(surface, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if random.random() < 0.4:  # Nearer than the room, so less in focus.
        picture = cv2.GaussianBlur(
            picture, (0, 0), random.uniform(0.4, 1.2) * face_size / FACE_SIZE
        )

    skin = holder.skin() * random.uniform(0.85, 1.25) * np.array([1.04, 0.98, 0.97])
    behind, in_front = _hands(medium, to_frame, random.uniform(0.06, 0.15) * face_size, random)
    hands.draw(frame, behind, skin, random)
    shadow = cv2.blur(np.roll(opacity, random.integers(-6, 9, 2), (0, 1)), (13, 13))
    frame = blend(frame * spread(1 - random.uniform(0, 0.35) * shadow), picture, opacity)
    hands.draw(frame, in_front, skin, random)
    return Scene(to_image(frame), face)


def _behind(holder: Scene, size: int, random: Random) -> Array:
    face = holder.face
    x = face.x + random.normal(0, 0.3) * face.size
    y = face.y + random.uniform(-0.1, 1.5) * face.size
    span = random.uniform(1.8, 3.8) * face.size
    return crop_square(holder.image, x, y, span, size).astype(np.float32)


def _pose(printed: Face, seen: Face, random: Random) -> Array:
    """The homography that takes the face on the medium to its place in the frame."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    roll = random.normal(0, 0.1)
    turned = square @ np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    source = square * printed.size + (printed.x, printed.y)
    target = (turned + random.normal(0, 0.055, (4, 2))) * seen.size + (seen.x, seen.y)
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def _lit(medium: Medium, bend: float, room: float, random: Random) -> Array:
    """The medium in the room's light, with the sheen and glare of its surface."""
    canvas = medium.canvas
    width = canvas.shape[1]
    shade = (
        1
        + random.uniform(0.02, 0.16) * waves(canvas, 2, random)
        + 0.35 * bend * ramp(canvas, 0) / width
    )
    canvas = canvas * spread(shade * (room / float(canvas.mean())) ** random.uniform(0, 0.5))
    if medium.gloss > 0.5:
        across = ramp(canvas, random.uniform(0, np.pi)) / width + random.uniform(-0.5, 0.5)
        streak = np.exp(-((across / random.uniform(0.04, 0.35)) ** 2))
        patches = np.clip(0.6 + waves(canvas, 4, random), 0, 1)
        glare = fill(canvas, np.array([235, 240, 255]))
        canvas = blend(canvas, glare, streak * patches * random.uniform(0.1, 0.65))
    return np.asarray(canvas)


def _hands(
    medium: Medium, to_frame: Array, finger: float, random: Random
) -> tuple[list[hands.Limb], list[hands.Limb]]:
    height, width = medium.canvas.shape[:2]
    level, place = random.uniform(0.4, 0.9) * height, random.uniform(0.15, 0.85) * width
    left, right = ((0, level), (1, 0)), ((width, level), (-1, 0))
    below, above = ((place, height), (0, -1)), ((place, 0), (0, 1))
    holds = [[], [], [left, right], [left, right], [left], [right], [below], [above]]
    behind, in_front = [], []
    for point, inward in holds[random.integers(len(holds))]:
        seen = cv2.perspectiveTransform(np.array([[point]], np.float32), to_frame)[0, 0]
        back, front = hands.grip(seen, np.array(inward), finger, random)
        behind += back
        in_front += front
    return behind, in_front
