"""Whole challenges on the two portraits, so they need no face data."""

import cv2
import numpy as np
import pytest

from ml.liveness.challenge import step
from ml.liveness.guidance import Guidance
from ml.liveness.outcome import Failure
from ml.liveness.plan import Plan, Side
from ml.liveness.state import State
from ml.portraits import COLLINS, HOPPER
from tests.actors import FlatPhoto, Recording, SolidHead, Splice, framed, perform

PLAN = Plan((Side.LEFT, Side.RIGHT, Side.LEFT), (0.3, 0.3, 0.3))


def moved(image, scale=1.0, right=0):
    move = cv2.getRotationMatrix2D((240, 180), 0, scale) + np.array([(0, 0, right), (0, 0, 0)])
    return cv2.warpAffine(image, move, (480, 360), borderValue=(120, 110, 100))


def two_people():
    return np.hstack([framed(COLLINS)[:, 120:360], framed(HOPPER)[:, 120:360]])


@pytest.mark.parametrize("portrait", [COLLINS, HOPPER], ids=lambda path: path.stem)
def test_a_solid_head_passes_and_matches_only_its_owner(portrait, pipeline, matcher):
    steps = perform(SolidHead(portrait), pipeline, matcher, PLAN)
    outcome = steps[-1].outcome
    assert outcome.passed
    assert (steps[-1].guidance, steps[-1].progress) == (Guidance.DONE, 1)
    for enrolled in (COLLINS, HOPPER):
        template = matcher.template(matcher.embed([pipeline.locator.locate(framed(enrolled))]))
        matches = matcher.distance(template, outcome.embeddings) <= matcher.threshold
        assert matches == (enrolled == portrait)


def test_the_embeddings_are_of_the_frames_that_passed_the_gate(scoring, matcher):
    steps = perform(SolidHead(), scoring(0.1, 0.9, 0.1, 0.1), matcher, PLAN)
    first, _, third, fourth = (each.gated for each in steps if each.gated)
    expected = matcher.embed([first, third, fourth])
    np.testing.assert_allclose(steps[-1].outcome.embeddings, expected, atol=1e-4)
    assert steps[-1].outcome.spoof_score == pytest.approx(0.3)


@pytest.mark.parametrize("scores", [(0.9,), (0.0, 0.6), (0.45, 0.45, 0.45, 1.0), (np.nan,)])
def test_a_spoof_gets_the_same_guidance_and_no_embeddings(scores, scoring, matcher):
    live = perform(SolidHead(), scoring(0.0), matcher, PLAN)
    spoof = perform(SolidHead(), scoring(*scores), matcher, PLAN)
    assert [(s.guidance, s.progress) for s in spoof] == [(s.guidance, s.progress) for s in live]
    assert spoof[-1].outcome.failure is Failure.SPOOF
    assert spoof[-1].outcome.embeddings is None


def test_a_frame_that_the_gate_refuses_is_never_embedded(scoring, matcher):
    steps = perform(SolidHead(), scoring(0.9), matcher, PLAN)
    assert not any(each.state.evidence.frontal for each in steps)


def test_a_try_is_asked_for_before_the_first_gated_frame(gateless, matcher):
    steps = perform(SolidHead(), gateless, matcher, PLAN)
    first = next(index for index, each in enumerate(steps) if each.gated)
    assert [each.state.needs_try for each in steps[:first]] == [False] * (first - 1) + [True]


def test_the_state_is_small_survives_storage_and_ends_empty(gateless, matcher):
    states = [each.state for each in perform(SolidHead(), gateless, matcher, PLAN)]
    assert all(State.from_bytes(state.to_bytes()) == state for state in states)
    assert max(len(state.to_bytes()) for state in states) < 20_000
    assert states[-1] == State(states[-1].course)
    with pytest.raises(ValueError, match="over"):
        step(states[-1], framed(COLLINS), 99, gateless, matcher)


@pytest.mark.parametrize(
    ("change", "guidance"),
    [
        (lambda image: image, Guidance.HOLD_STILL),
        (lambda image: np.full_like(image, 128), Guidance.SHOW_FACE),
        (lambda image: image[:1, :1], Guidance.SHOW_FACE),
        (lambda image: two_people(), Guidance.ONE_PERSON),
        (lambda image: moved(image, 0.55), Guidance.MOVE_CLOSER),
        (lambda image: moved(image, 2.3), Guidance.MOVE_BACK),
        (lambda image: moved(image, right=185), Guidance.CENTRE_FACE),
        (lambda image: image // 12, Guidance.MORE_LIGHT),
        (lambda image: moved(image, 0.55) // 12, Guidance.MORE_LIGHT),
        (lambda image: np.zeros_like(image), Guidance.MORE_LIGHT),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 7), Guidance.SHARPER),
        (lambda image: image[..., [1, 1, 1]], Guidance.COLOUR_CAMERA),
        (lambda image: SolidHead().view(40), Guidance.LOOK_AT_CAMERA),
    ],
)
def test_guidance_names_what_to_change(change, guidance, pipeline, matcher):
    assert step(State.start(), change(framed(COLLINS)), 0, pipeline, matcher).guidance is guidance


def test_a_second_face_that_tracking_missed_stops_the_gated_frame(gateless, matcher):
    alone = two_people()
    alone[:, 240:] = 128
    steps = perform(Recording([alone] * 4 + [two_people()]), gateless, matcher, PLAN, seconds=2)
    assert steps[-1].guidance is Guidance.ONE_PERSON
    assert not any(each.gated for each in steps)


def test_left_is_the_users_own_so_a_mirrored_stream_fails(gateless, matcher):
    class Mirrored(SolidHead):
        def view(self, angle):
            return cv2.flip(super().view(angle), 1)

    assert perform(Mirrored(), gateless, matcher, PLAN)[-1].outcome.failure is Failure.WRONG_TURN


def test_a_photo_tilted_so_that_its_nose_seems_to_turn_is_flat(gateless, matcher):
    assert perform(FlatPhoto(), gateless, matcher, PLAN)[-1].outcome.failure is Failure.FLAT_MOTION


def test_turns_with_a_victims_photo_spliced_in_fail(gateless, matcher):
    outcome = perform(Splice(SolidHead(HOPPER), FlatPhoto()), gateless, matcher, PLAN)[-1].outcome
    assert outcome.failure in (Failure.FLAT_MOTION, Failure.FACE_CHANGED)
    assert outcome.embeddings is None


def test_swapping_people_between_turns_fails(gateless, matcher):
    class Relay:
        def __init__(self):
            self.actor, self.next = SolidHead(HOPPER), SolidHead(COLLINS)

        def frame(self, guidance):
            if guidance is Guidance.LOOK_AT_CAMERA:
                self.actor = self.next
            return self.actor.frame(guidance)

    assert perform(Relay(), gateless, matcher, PLAN)[-1].outcome.failure is Failure.FACE_CHANGED
