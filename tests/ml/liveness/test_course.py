"""The state machine alone, fed with poses."""

from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.liveness.course import CENTRED, TURNED, Course, Phase
from ml.liveness.guidance import Guidance
from ml.liveness.outcome import Failure
from ml.liveness.plan import LONGEST_HOLD, SHORTEST_HOLD, Plan, Side
from ml.liveness.state import State

PLAN = Plan((Side.LEFT, Side.RIGHT, Side.RIGHT), (0.5, 1.0, 0.5))
GOALS = {Guidance.TURN_LEFT: 0.22, Guidance.TURN_RIGHT: -0.22}
FPS = 8

plans = st.builds(
    Plan,
    st.tuples(*[st.sampled_from(Side)] * 3),
    st.tuples(*[st.floats(SHORTEST_HOLD, LONGEST_HOLD)] * 3),
)


def run(plan, head, solid=True, fps=FPS):
    """`head(course, now)` gives each yaw. Returns the last course and the time taken."""
    course = Course(plan)
    for now in np.arange(0, 60, 1 / fps).tolist():
        course = course.advance(now, head(course, now), lambda side: solid)
        if course.phase is Phase.OVER:
            break
    return course, now


def passed(course):
    return course.phase is Phase.OVER and not course.failure


def obey(course, now):
    return GOALS.get(course.guidance, 0.0)


def person(centre=0.0, reaction=0.25, fps=FPS):
    """Reacts late, and turns at about 90 degrees a second."""
    prompts, yaw = [], 0.0

    def head(course, now):
        nonlocal yaw
        prompts.append(obey(course, now))
        goal = prompts[max(len(prompts) - 1 - round(reaction * fps), 0)]
        yaw += float(np.clip(goal - yaw, -0.6 / fps, 0.6 / fps))
        return centre + yaw

    return head


def recording(sides, pause, stay):
    times, yaws = [0.0], [0.0]
    for side in sides:
        times += (times[-1] + np.cumsum([pause, 0.4, stay, 0.4])).tolist()
        yaws += [0, 0.22 * side, 0.22 * side, 0]
    return lambda course, now: float(np.interp(now, times, yaws))


def test_plans_vary_in_order_and_timing():
    drawn = [Plan.draw() for _ in range(400)]
    assert {plan.sides for plan in drawn} == set(product(Side, repeat=3))
    assert len({plan.holds for plan in drawn}) == len(drawn)


@settings(derandomize=True, deadline=None, database=None)
@given(plans, st.floats(-0.14, 0.14), st.floats(0, 2), st.integers(2, 15))
def test_a_willing_user_passes_any_plan(plan, centre, reaction, fps):
    assert passed(run(plan, person(centre, reaction, fps), fps=fps)[0])


def test_a_willing_user_takes_five_to_six_seconds():
    random = Random(0)
    assert 4.5 < np.median([run(Plan.draw(random), person())[1] for _ in range(100)]) < 6.5


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    plans,
    st.lists(
        st.tuples(
            st.floats(0, 1.5),
            st.sampled_from(["obey"] * 8 + [None]) | st.just("obey") | st.floats(-0.6, 0.6),
            st.sampled_from([True, True, False]),
        ),
        min_size=40,
        max_size=80,
    ),
)
def test_no_stream_passes_without_each_turn_solid_and_from_the_centre(plan, frames):
    course, now, seen = Course(plan), 0.0, []
    for wait, move, solid in frames:
        now += wait
        yaw = course.centre + obey(course, now) if move == "obey" else move
        before, course = course, course.advance(now, yaw, lambda side, solid=solid: solid)
        assert before.progress <= course.progress <= 1
        assert State.from_bytes(State(course).to_bytes()) == State(course)
        if before.phase is Phase.OVER:
            assert course == before
        elif course.turns > before.turns:
            assert solid and abs(yaw - course.centre) >= TURNED
            seen.append(np.sign(yaw - course.centre))
        elif before.phase is Phase.HOLD and course.phase is not Phase.HOLD and not course.failure:
            assert State(before).needs_try and before.wants_frontal(now)
            assert abs(yaw - course.centre) <= CENTRED
            seen.append(0)
    asked = [0, plan.sides[0], 0, plan.sides[1], 0, plan.sides[2], 0]
    assert seen == asked[: len(seen)]
    assert passed(course) == (seen == asked)


def test_turning_the_wrong_way_fails():
    assert run(PLAN, lambda course, now: -obey(course, now))[0].failure is Failure.WRONG_TURN


def test_one_slip_of_the_landmarks_is_forgiven():
    slipped = Course(PLAN, Phase.TURN, due=4).advance(1, -0.2, lambda side: False)
    assert slipped.advance(1.2, 0.2, lambda side: True).turns == 1


def test_a_single_frame_of_a_true_turn_the_wrong_way_fails():
    course = Course(PLAN, Phase.TURN, due=4).advance(1, -TURNED, lambda side: side is Side.RIGHT)
    assert course.failure is Failure.WRONG_TURN


def test_hiding_the_face_between_wrong_frames_does_not_excuse_them():
    def head(course, now):
        return None if course.phase is Phase.TURN and course.frames % 2 else -obey(course, now)

    assert run(PLAN, head, solid=False)[0].failure is Failure.WRONG_TURN


def test_turning_before_the_prompt_fails():
    def head(course, now):
        return -0.22 if course.phase is Phase.HOLD and course.turns else obey(course, now)

    assert run(PLAN, head)[0].failure is Failure.WRONG_TURN


def test_looking_about_before_the_start_costs_nothing():
    course, _ = run(PLAN, lambda course, now: 0.3 * np.sin(5 * now))
    assert not State(course).needs_try


@pytest.mark.parametrize(
    ("head", "failure"), [(lambda course, now: 0.0, Failure.NO_TURN), (obey, Failure.FLAT_MOTION)]
)
def test_a_missing_or_flat_turn_fails_within_seconds(head, failure):
    course, seconds = run(PLAN, head, solid=False)
    assert course.failure is failure
    assert seconds < 6


def test_a_user_who_turns_too_far_to_follow_is_told_so():
    turning = Course(PLAN, Phase.TURN, due=4).advance(1, 0.5, lambda side: False)
    assert turning.guidance is Guidance.TURN_LESS
    assert turning.advance(1.2, 0.15, lambda side: True).turns == 1


def test_a_recording_that_shakes_its_head_never_passes():
    random = Random(0)
    shake = recording([1, -1] * 20, pause=0.01, stay=0.3)
    heads = (lambda course, now, lead=lead: shake(course, now - lead) for lead in range(1, 4))
    assert not any(passed(run(Plan.draw(random), head)[0]) for head in heads for _ in range(100))


def test_a_recording_paced_for_the_challenge_passes_one_order_in_eight():
    head = recording(PLAN.sides, pause=2, stay=0.3)
    orders = [s for s in product(Side, repeat=3) if passed(run(Plan(s, PLAN.holds), head)[0])]
    assert orders == [PLAN.sides]
