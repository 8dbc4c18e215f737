import itertools
from dataclasses import replace

import numpy as np
import pytest

from ml.decode import decode
from ml.matching import strangers, templates
from ml.matching.evaluation import count_errors
from ml.matching.people import embed_people, list_people
from ml.matching.trials import run_trials
from tests import pictures


@pytest.fixture(scope="module")
def faces(pipeline, matcher):
    """The owner, the owner again, and the stranger."""
    files = (pictures.OWNER, pictures.OWNER_AGAIN, pictures.STRANGER)
    return matcher.embed([pipeline.locator.locate(decode(file)) for file in files])


def test_the_owner_matches_and_a_stranger_does_not(matcher, faces):
    template = matcher.template(faces[[0]])
    assert matcher.distance(template, faces[[1]]) <= matcher.threshold
    assert matcher.distance(template, faces[[2]]) > matcher.threshold


def test_copies_of_a_photo_score_as_the_photo_does(matcher, faces):
    once = matcher.distance(matcher.template(faces[[0]]), faces[[2]])
    copies = matcher.distance(matcher.template(faces[[0] * 5]), faces[[2] * 5])
    assert copies == pytest.approx(once, abs=1e-5)


def test_any_mix_of_two_people_is_refused_in_any_order(matcher, faces):
    for size in range(1, 5):
        for chosen in itertools.product(range(3), repeat=size):
            mixed = 2 in chosen and set(chosen) != {2}
            assert matcher.one_person(faces[list(chosen)]) != mixed, chosen


def test_an_embedding_that_is_not_a_number_matches_nobody(matcher, faces):
    broken = np.full((1, 128), np.nan, np.float32)
    assert not matcher.distance(matcher.template(faces[[0]]), broken) <= matcher.threshold
    assert not matcher.one_person(np.vstack([faces[0], broken]))


def test_a_face_unlike_every_stranger_earns_no_extra_leeway(matcher, faces):
    far = faces + 1
    plain = np.linalg.norm(far[0] - far[2])
    assert matcher.distance(matcher.template(far[[0]]), far[[2]]) == pytest.approx(plain)


def test_a_face_with_many_look_alikes_must_match_more_closely(matcher):
    model = matcher.calibration.scorer.strangers
    crowded = model.samples[[model.room(model.samples[:500]).argmin()]]
    assert matcher.distance(matcher.template(crowded), crowded) > 0.05


def test_the_stored_format_is_fixed_and_holds_only_the_embeddings(matcher, faces):
    stored = b"\x01dlib" + bytes(11) + faces[:2].astype("<f4").tobytes()
    assert matcher.template(faces[:2]) == stored
    scorer = replace(matcher.calibration.scorer, strangers=None, scatter_weight=0.5)
    later = replace(matcher, calibration=replace(matcher.calibration, scorer=scorer))
    assert later.distance(stored, faces[[1]]) <= later.threshold


def test_a_template_of_another_embedder_or_format_is_never_compared(matcher, faces):
    good = matcher.template(faces[:1])
    for bad in (templates.pack("sface", faces[:1]), b"\x02" + good[1:], good[:-4], good[:16], b""):
        with pytest.raises(templates.BadTemplate):
            matcher.distance(bad, faces[:1])


def test_the_shipped_strangers_are_the_seeded_ones_and_none_is_a_real_person(data, matcher):
    real, shipped = np.load(data / "lfw/other-people.npy"), matcher.calibration.scorer.strangers
    # Near ties may order a neighbourhood differently on another processor.
    assert np.mean(np.abs(strangers.invent(real, 0) - shipped.samples).max(axis=1) < 1e-3) > 0.95
    assert strangers.distances(shipped.samples, real).min() > 0.25


def test_the_threshold_gives_its_rate_on_people_it_never_saw(data, pipeline, matcher):
    photos = list_people(data / "lfw/test")
    people = embed_people(photos, pipeline.locator, matcher.embedder)
    assert sum(person.failures.total() for person in people) <= 14
    for enrolled, refusals in ((1, 0.12), (3, 0.04)):
        trials = run_trials(matcher.calibration.scorer, people, enrolled, 1)
        errors = count_errors(trials, matcher.threshold, people)
        assert errors.fmr <= 1.5e-4 and errors.fnmr <= refusals
