import dlib
import pytest

from ml.decode import decode
from ml.image_files import read_image
from ml.locate import Sighting
from ml.networks.sources import MMOD
from tests import pictures


def test_the_detector_agrees_with_dlibs_own(pipeline):
    image = decode(pictures.OWNER)[:256, 100:356].copy()
    (theirs,) = dlib.cnn_face_detection_model_v1(str(MMOD.fetch()))(image)
    (ours,) = pipeline.locator.find(image)
    assert (ours.x, ours.y) == pytest.approx(
        (theirs.rect.center().x, theirs.rect.center().y), abs=10
    )
    assert ours.size == pytest.approx(theirs.rect.width(), rel=0.25)


@pytest.mark.parametrize("pattern", ["lfw/test/*/*.jpg", "spoof/test/*/live/*.jpg"])
def test_the_detector_finds_99_in_100_real_faces(pipeline, data, pattern):
    found = [bool(pipeline.locator.find(read_image(path))) for path in data.glob(pattern)]
    assert len(found) >= 360
    assert sum(found) >= 0.99 * len(found)


def test_the_dominant_face_is_the_one_used(pipeline):
    image = decode(pictures.with_bystander())
    assert pipeline.locator.locate(image).face.x == pytest.approx(444, abs=25)


def test_a_tracked_face_that_has_moved_away_is_found_again(pipeline):
    image = decode(pictures.OWNER)
    before = pipeline.locator.locate(image).face
    after = pipeline.locator.locate(image[:, 140:], near=before)
    assert isinstance(after, Sighting)
    assert after.face.x == pytest.approx(before.x - 140, abs=10)


@pytest.mark.parametrize("size", [(1, 1), (1279, 2), (3, 900)])
def test_a_sliver_of_a_picture_has_no_face(pipeline, size):
    image = decode(pictures.encode(pictures.portrait().resize(size)))
    assert pipeline.locator.locate(image).verdict == "no_face"
