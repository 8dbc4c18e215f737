"""Scaling and cropping without aliasing, which the gate would read as a screen's pixel grid."""

import cv2

from ml.arrays import Image


def resize(image: Image, width: int, height: int) -> Image:
    # Halving is many times faster than one area resize by a fractional factor.
    while image.shape[1] >= 2 * width or image.shape[0] >= 2 * height:
        sides = zip(image.shape[1::-1], (width, height), strict=True)
        image = cv2.resize(image, [now // 2 if now >= 2 * goal else now for now, goal in sides])
    return cv2.resize(image, (width, height))


def window(image: Image, x: float, y: float, side: float) -> tuple[slice, slice]:
    """Rows and columns of the square around (x, y), moved into the image and cut off at its edges.

    Padding would draw edges that look like a bezel.
    """

    def along(centre: float, length: int) -> slice:
        span = max(min(round(side), length), 1)
        start = min(max(round(centre - span / 2), 0), length - span)
        return slice(start, start + span)

    return along(y, image.shape[0]), along(x, image.shape[1])


def crop_square(image: Image, x: float, y: float, side: float, size: int) -> Image:
    """A window that is cut off is stretched, which keeps a close face's surroundings in view."""
    return resize(image[window(image, x, y, side)], size, size)
