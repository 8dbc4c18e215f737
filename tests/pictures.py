"""Image files for tests, all made from the two public-domain portraits."""

import io
import struct
import zlib
from functools import cache, partial

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFilter

from ml import demo
from ml.decode import decode
from ml.detect import Detector
from ml.portraits import COLLINS, HOPPER

OWNER = COLLINS.read_bytes()
STRANGER = HOPPER.read_bytes()


def encode(picture, format="JPEG", **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(picture)
    buffer = io.BytesIO()
    picture.save(buffer, format, **{"quality": 92, **options} if format == "JPEG" else options)
    return buffer.getvalue()


def portrait(data=OWNER):
    return Image.open(io.BytesIO(data)).convert("RGB")


OWNER_AGAIN = encode(demo.relit(decode(OWNER)))


@cache
def recapture(data=OWNER, seed=0):
    image = decode(data)
    return encode(demo.recaptured(image, Detector.load().find(image)[0], seed))


def blank():
    return encode(Image.new("RGB", (640, 480), (120, 130, 140)))


def dark():
    return encode(portrait().point(lambda level: level * 0.07))


def blurred():
    return encode(portrait().filter(ImageFilter.GaussianBlur(5)))


def tiny():
    return encode(portrait().resize((230, 230)))


def greyscale():
    return encode(portrait().convert("L"))


def filling_the_frame():
    return encode(portrait().crop((168, 60, 280, 176)).resize((480, 497)))


def tilted():
    turn = cv2.getRotationMatrix2D((222, 115), 20, 1)
    return encode(cv2.warpAffine(decode(OWNER), turn, (512, 512), borderMode=cv2.BORDER_REFLECT))


def _beside(stranger_scale):
    canvas = portrait().resize((1024, 1024)).crop((0, 0, 1024, 768))
    stranger = portrait(STRANGER).crop((110, 20, 410, 400))
    canvas.paste(
        stranger.resize([round(side * stranger_scale) for side in stranger.size]), (730, 60)
    )
    return encode(canvas)


def two_faces():
    return _beside(0.95)


def with_bystander():
    return _beside(0.45)


def claiming(width, height):
    """A PNG whose header states a size that its data does not have."""
    small = encode(Image.new("RGB", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def _stored_turned(orientation):
    turn = Image.Transpose
    undo = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    undo += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = portrait().transpose(undo[orientation - 2]) if orientation > 1 else portrait()
    return encode(stored, exif=exif)


def _heic():
    buffer = io.BytesIO()
    pillow_heif.from_pillow(portrait()).save(buffer, quality=80, enc_params={"preset": "ultrafast"})
    return buffer.getvalue()


def _deep_png():
    return cv2.imencode(".png", decode(OWNER)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def _megapixels(width, height):
    return encode(cv2.resize(decode(OWNER)[:384], (width, height)))


# Each makes a file that must get the same decision as OWNER.
FORMATS = {
    **{f"exif-{number}": partial(_stored_turned, number) for number in range(1, 9)},
    "alpha-png": lambda: encode(portrait().convert("RGBA"), "PNG"),
    "palette-png": lambda: encode(portrait().quantize(), "PNG"),
    "16-bit-png": _deep_png,
    "webp": lambda: encode(portrait(), "WEBP"),
    "avif": lambda: encode(portrait(), "AVIF", speed=10),
    "heic": _heic,
    "bmp": lambda: encode(portrait(), "BMP"),
    "tiff": lambda: encode(portrait(), "TIFF"),
    "progressive-jpeg": lambda: encode(portrait(), progressive=True),
    "cmyk-jpeg": lambda: encode(portrait().convert("CMYK")),
    "multi-picture-jpeg": lambda: encode(
        portrait(), "MPO", save_all=True, append_images=[portrait(STRANGER)]
    ),
    "12-megapixels": partial(_megapixels, 4000, 3000),
    "48-megapixels": partial(_megapixels, 8000, 6000),
}
