"""Scaling and cropping without aliasing, which the gate would read as a screen's pixel grid."""

import cv2

from ml.arrays import Image


def resize(image: Image, width: int, height: int) -> Image:
    # Halving is many times faster than one area resize by a fractional factor.
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, (width, height))


def square_within(image: Image, x: float, y: float, side: float) -> tuple[slice, slice]:
    """Rows and columns of the square around (x, y), moved and shrunk to lie in the image.

    Padding would draw edges that look like a bezel.
    """
    height, width = image.shape[:2]
    span = max(min(round(side), height, width), 1)
    left = min(max(round(x - span / 2), 0), width - span)
    top = min(max(round(y - span / 2), 0), height - span)
    return slice(top, top + span), slice(left, left + span)


def crop_square(image: Image, x: float, y: float, side: float, size: int) -> Image:
    return resize(image[square_within(image, x, y, side)], size, size)
