import numpy as np
import pytest
from PIL import Image

from ml.decode import MAX_BYTES, WORKING_SIDE, BadImage, decode
from tests import pictures


@pytest.mark.parametrize("name", [name for name in pictures.FORMATS if "megapixels" not in name])
def test_every_format_gives_the_pixels_of_the_plain_jpeg(name):
    difference = decode(pictures.FORMATS[name]()).astype(int) - decode(pictures.OWNER)
    assert np.abs(difference).mean() < 5


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    deep = Image.fromarray(np.full((8, 8), 100 * 257, np.uint16))
    assert decode(pictures.encode(deep, "PNG")).tolist() == np.full((8, 8, 3), 100).tolist()


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize("size", [(1280, 720), (3000, 4000), (1919, 1080), (5000, 3)])
def test_a_large_picture_is_reduced_to_working_size(format, size):
    image = decode(pictures.encode(Image.new("RGB", size), format))
    assert WORKING_SIDE <= max(image.shape) < 2 * WORKING_SIDE


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not_an_image"),
        (pictures.OWNER[:9000], "truncated_image"),
        (pictures.OWNER.ljust(MAX_BYTES + 1), "image_too_large"),
        (pictures.claiming(8001, 8000), "image_too_large"),
        (pictures.claiming(100_000, 100_000), "image_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_file_is_refused_with_its_cause(data, code):
    with pytest.raises(BadImage) as refusal:
        decode(data)
    assert refusal.value.code == code
