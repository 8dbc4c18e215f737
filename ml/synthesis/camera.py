"""Light and cameras. Applied to live faces and attacks alike, so that neither is a cue."""

from dataclasses import replace

import cv2
import numpy as np

from ml.arrays import Array, Image
from ml.synthesis.paint import ramp, recolour, spread, to_image
from ml.synthesis.scene import Random, Scene

_LEVELS = np.linspace(0, 1, 256)


def tone(image: Image, gain: float = 1, gamma: float = 1, contrast: float = 1) -> Image:
    curve = (gain * _LEVELS**gamma - 0.45) * contrast + 0.45
    return cv2.LUT(image, np.clip(curve * 255, 0, 255).round().astype(np.uint8))


def cast(image: Image, warmth: float, tint: float = 0, saturation: float = 1) -> Image:
    return recolour(image, saturation, np.exp([0.6 * warmth, tint, -warmth]))


def jpeg(image: Image, quality: int) -> Image:
    encoded = cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    decoded: Array = cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)  # type: ignore[assignment]
    return decoded


def noisy(image: Image, sigma: float, random: Random) -> Image:
    grain = random.standard_normal(image.shape[:2], dtype=np.float32) * sigma
    return to_image(image + spread(grain))


def refilmed(scene: Scene, random: Random) -> Scene:
    """The scene through a random camera in random light."""
    image, face = scene.image, scene.face
    if random.random() < 0.5:
        image, face = cv2.flip(image, 1), replace(face, x=image.shape[1] - face.x)
    if random.random() < 0.3:
        turn = cv2.getRotationMatrix2D((face.x, face.y), random.normal(0, 7), 1)
        image = cv2.warpAffine(image, turn, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    if random.random() < 0.7:
        image = _relit(image, random)
    if random.random() < 0.35:
        image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.4, 1.3))
    elif random.random() < 0.3:
        amount = random.uniform(0.3, 1.2)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 1.2), -amount, 0)
    if random.random() < 0.5:
        image = noisy(image, random.uniform(1, 6), random)
    if random.random() < 0.7:
        image = jpeg(image, int(random.integers(45, 96)))
    return Scene(image, face)


def front_camera(scene: Scene, random: Random) -> Scene:
    """Through a phone's, which smooths skin, removes all grain and lifts the shadows."""
    image = cv2.bilateralFilter(scene.image, 7, random.uniform(12, 35), 3)
    image = cast(image, random.normal(0, 0.08), random.normal(0, 0.03), random.uniform(0.75, 1.1))
    image = tone(image, gamma=random.uniform(0.7, 1.05), contrast=random.uniform(0.7, 1))
    return Scene(jpeg(image, int(random.integers(60, 96))), scene.face)


def _relit(image: Image, random: Random) -> Image:
    if random.random() < 0.3:
        slope = random.uniform(0.3, 1.2) / len(image)
        image = to_image(image * spread(1 + slope * ramp(image, random.uniform(0, 2 * np.pi))))
    gain, gamma, contrast = np.exp(random.normal([-0.1, 0.05, 0.05], [0.25, 0.22, 0.15]))
    if random.random() < 0.15:
        gain = random.uniform(0.35, 0.6)
        contrast = 1
    elif random.random() < 0.15:
        contrast = random.uniform(1.3, 1.9)
    elif random.random() < 0.25:  # A smudged lens lifts the blacks, much as a screen does.
        gain, contrast = random.uniform(0.95, 1.2), random.uniform(0.6, 0.9)
    warmth = random.uniform(0.15, 0.45) if random.random() < 0.15 else random.normal(0, 0.1)
    image = cast(image, warmth, random.normal(0, 0.03), float(np.exp(random.normal(0, 0.18))))
    return tone(image, gain, gamma, contrast)
