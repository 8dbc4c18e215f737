import dlib
import numpy as np
import onnx
import pytest

from ml.decode import decode
from ml.image_files import read_image
from ml.locate import Sighting
from ml.matching.chips import DLIB_LAYOUT, SFACE_LAYOUT
from ml.matching.people import central_face, list_people
from ml.networks import resnet, sface
from ml.networks.runtime import Network
from ml.networks.sources import RESNET, SFACE
from tests import pictures


@pytest.fixture(scope="module")
def sightings(pipeline):
    return [pipeline.locator.locate(decode(file)) for file in (pictures.OWNER, pictures.STRANGER)]


@pytest.fixture(scope="module")
def exact():
    return Network(resnet.float_graph(RESNET.fetch()))


def test_the_float_embedder_is_within_1e_4_of_dlibs_own(sightings, exact):
    reference = dlib.face_recognition_model_v1(str(RESNET.fetch()))
    for chip in map(DLIB_LAYOUT.cut, sightings):
        theirs = np.array(reference.compute_face_descriptor(chip))
        assert np.linalg.norm(exact(chip[None])[0] - theirs) < 1e-4


def test_a_chip_is_framed_as_dlib_frames_it(sightings, exact):
    for sighting in sightings:
        points = [dlib.point(round(x), round(y)) for x, y in sighting.landmarks.tolist()]
        shape = dlib.full_object_detection(dlib.rectangle(), points)
        chips = [DLIB_LAYOUT.cut(sighting), dlib.get_face_chip(sighting.image.copy(), shape)]
        ours, theirs = exact(np.stack(chips))
        assert np.linalg.norm(ours - theirs) < 0.15


def test_a_large_face_is_reduced_without_aliasing(sightings):
    stripes = np.tile(np.array([0, 255], np.uint8)[:, None], (1600, 800, 3))
    landmarks = (sightings[0].landmarks - sightings[0].landmarks.mean(axis=0)) * 6 + 800
    assert DLIB_LAYOUT.cut(Sighting(stripes, sightings[0].face, landmarks)).std() < 25


def test_a_float_host_and_an_8_bit_host_agree_on_every_kind_of_face(data, pipeline, matcher, exact):
    for paths in list(list_people(data / "lfw/fit").values())[::5]:
        chip = DLIB_LAYOUT.cut(central_face(pipeline.locator, read_image(paths[-1])))[None]
        assert np.linalg.norm(matcher.embedder.network(chip) - exact(chip)) < 0.06


def test_the_rebuilt_sface_equals_the_published_graph(sightings, sface_folder):
    published = onnx.load(sface_folder / SFACE.filename)
    del published.graph.input[1:]
    chip = SFACE_LAYOUT.cut(sightings[0])[None]
    theirs = Network(published.SerializeToString())(chip.transpose(0, 3, 1, 2).astype(np.float32))
    ours = Network(sface.build(sface_folder / SFACE.filename))(chip)
    assert np.abs(ours - theirs).max() < 1e-4
