from itertools import permutations
from random import Random

import pytest

from ml.liveness.outcome import Failure
from ml.liveness.plan import Plan, Side
from tests.actors import Recording, Sitter, Splice, Video, perform, video_frames

PLAN = Plan((Side.LEFT, Side.RIGHT, Side.LEFT), (0.3, 0.3, 0.3))


@pytest.fixture
def people(data):
    return sorted((data / "head-turns").glob("person-*"))


def test_at_least_18_of_20_series_pass(people, gateless, matcher):
    failures = {}
    for series in (person / f"series-{sitting}" for person in people for sitting in (1, 2)):
        outcome = perform(Sitter(series), gateless, matcher, PLAN)[-1].outcome
        failures[series.parts[-2:]] = outcome.failure if outcome else "never finished"
    assert len(failures) == 20
    assert sum(failure is None for failure in failures.values()) >= 18, failures


def test_the_live_video_passes_when_wound_to_obey(data, pipeline, matcher):
    video = Video(data / "videos/live-head-turns.mp4", left=52, right=214)
    assert perform(video, pipeline, matcher, PLAN)[-1].outcome.passed


def test_the_live_video_played_straight_passes_only_the_turns_it_makes(data, gateless, matcher):
    frames = video_frames(data / "videos/live-head-turns.mp4")[::5]

    def play(*sides):
        plan = Plan(sides, (0.5,) * len(sides))
        return perform(Recording(frames), gateless, matcher, plan, fps=6)[-1].outcome

    assert play(Side.LEFT, Side.RIGHT).passed
    assert play(Side.RIGHT, Side.LEFT, Side.LEFT).failure is Failure.WRONG_TURN
    assert play(Side.LEFT, Side.LEFT, Side.RIGHT).failure is Failure.WRONG_TURN


def test_a_person_who_only_faces_the_camera_fails(data, gateless, matcher):
    recording = Recording(video_frames(data / "videos/live-facing-camera.mp4")[::4])
    assert perform(recording, gateless, matcher, PLAN)[-1].outcome.failure is Failure.NO_TURN


def test_the_screen_replay_is_refused_even_when_wound_to_obey(data, pipeline, matcher):
    video = Video(data / "videos/screen-replay-head-turns.mp4", left=128, right=292)
    outcome = perform(video, pipeline, matcher, PLAN)[-1].outcome
    assert outcome.failure is Failure.SPOOF
    assert outcome.embeddings is None


def test_another_persons_head_does_not_match(people, gateless, matcher):
    seen = [perform(Sitter(p / "series-1"), gateless, matcher, PLAN)[-1].outcome for p in people]
    heads = [outcome.embeddings for outcome in seen if outcome.passed]
    assert len(heads) >= 8
    for owner, other in permutations(heads, 2):
        assert matcher.distance(matcher.template(owner), other) > matcher.threshold


def test_turns_with_a_victims_frontal_photo_spliced_in_fail(people, gateless, matcher):
    for turner, victim in Random(0).sample(list(permutations(people, 2)), 20):
        splice = Splice(Sitter(turner / "series-1"), Sitter(victim / "series-1"))
        outcome = perform(splice, gateless, matcher, PLAN, fps=2)[-1].outcome
        assert outcome is None or not outcome.passed
