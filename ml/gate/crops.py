"""What each network sees of a face. Serving and training both crop here."""

from dataclasses import dataclass
from typing import Protocol

from ml.arrays import Image
from ml.detect import Face
from ml.resize import crop_square, resize, window


class Located(Protocol):
    @property
    def image(self) -> Image: ...
    @property
    def face(self) -> Face: ...


@dataclass(frozen=True)
class Crop:
    span: float  # In face widths.
    size: int  # In pixels.

    def __call__(self, located: Located) -> Image:
        face = located.face
        return crop_square(located.image, face.x, face.y, self.span * face.size, self.size)


KEPT = Crop(span=3.0, size=312)


def surroundings(located: Located) -> Image:
    """All that is worth keeping of a frame: the gate's crops lie within it, at no more detail."""
    image, face = located.image, located.face
    part = image[window(image, face.x, face.y, KEPT.span * face.size)]
    scale = KEPT.size / max(part.shape)
    return resize(part, round(part.shape[1] * scale), round(part.shape[0] * scale))
