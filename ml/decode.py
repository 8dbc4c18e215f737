"""Bytes to an upright RGB image of working size."""

import io

import numpy as np
import pi_heif
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from ml.arrays import Image

MAX_BYTES = 20 * 1024 * 1024
MAX_PIXELS = 64_000_000
# Large photos are reduced by a whole factor, to a long side of one to two times this.
WORKING_SIDE = 640
# Pillow reads many more, some by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF")

pi_heif.register_heif_opener()


class BadImage(ValueError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ImageTooLarge(BadImage):
    def __init__(self, limit: str) -> None:
        super().__init__("image_too_large", f"The image is over the limit of {limit}.")


def decode(data: bytes) -> Image:
    if not data:
        raise BadImage("empty_image", "The file is empty.")
    if len(data) > MAX_BYTES:
        raise ImageTooLarge(f"{MAX_BYTES >> 20} MB")
    try:
        picture = Pillow.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise Pillow.DecompressionBombError
        return _pixels(picture)
    except Pillow.DecompressionBombError:
        raise ImageTooLarge(f"{MAX_PIXELS // 1_000_000} megapixels") from None
    except UnidentifiedImageError:
        message = "The file is not a whole JPEG, PNG, WebP, AVIF, HEIC, BMP or TIFF image."
        raise BadImage("not_an_image", message) from None
    except Exception as error:  # Each codec has its own exceptions for a damaged file.
        raise BadImage("truncated_image", "The image is cut off or damaged.") from error


def _pixels(picture: Pillow.Image) -> Image:
    factor = max(max(picture.size) // WORKING_SIDE, 1)
    picture.draft("RGB", (max(picture.width // factor, 1), max(picture.height // factor, 1)))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):
        # Pillow's own conversion clips to 255 instead of scaling.
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.mode != "RGB":
        picture = picture.convert("RGB")
    if (factor := max(picture.size) // WORKING_SIDE) > 1:
        picture = picture.reduce(factor)
    return np.asarray(picture)
