"""Whatever the bytes, decoding gives a usable image or a named refusal."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.decode import WORKING_SIDE, BadImage, decode
from tests.pictures import encode, portrait

SMALL = portrait().resize((48, 40))
FILES = [encode(SMALL, kind) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF")]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

pytestmark = pytest.mark.filterwarnings("ignore:::PIL")


@st.composite
def damaged(draw):
    file = bytearray(draw(st.sampled_from(FILES)))
    places = st.integers(0, 200) | st.integers(0, len(file) - 1)
    for place, value in draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=4)):
        file[place] = value
    return bytes(file[: draw(st.none() | places)])


@seeded
@given(damaged() | st.binary())
def test_any_bytes_give_an_image_or_a_named_refusal(file):
    try:
        image = decode(file)
    except BadImage as refusal:
        assert refusal.code in {"empty_image", "not_an_image", "truncated_image", "image_too_large"}
    else:
        assert image.dtype == np.uint8 and image.shape[2] == 3 and image.size
        assert max(image.shape) <= 2 * WORKING_SIDE


@seeded
@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from(["PNG", "BMP", "TIFF"]))
def test_a_lossless_file_gives_back_its_pixels(height, width, kind):
    pixels = np.random.default_rng(height).integers(0, 256, (height, width, 3), np.uint8)
    assert np.array_equal(decode(encode(pixels, kind)), pixels)
