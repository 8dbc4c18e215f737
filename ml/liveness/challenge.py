"""Takes a challenge one frame further."""

from dataclasses import dataclass, replace

from ml.arrays import Image
from ml.liveness import flow, framing, pose, relief
from ml.liveness.course import Phase
from ml.liveness.guidance import Guidance
from ml.liveness.outcome import Outcome
from ml.liveness.state import State
from ml.locate import Sighting
from ml.match import Matcher
from ml.pipeline import Pipeline


@dataclass(frozen=True)
class Step:
    """Only `guidance` and `progress` are for the user's eyes."""

    state: State
    guidance: Guidance
    progress: float  # From 0 to 1.
    gated: Sighting | None = None  # Set if this frame went through the gate, whatever the result.
    outcome: Outcome | None = None  # Set when the challenge is over.


def step(state: State, image: Image, now: float, pipeline: Pipeline, matcher: Matcher) -> Step:
    """`now` is the server's time in seconds, on a clock that all workers share."""
    before = state.course
    if before.phase is Phase.OVER:
        raise ValueError("This challenge is over.")
    seen = framing.look(pipeline.locator, image, state.face, before.wants_frontal(now))
    if before.phase is Phase.SETTLE and isinstance(seen, Sighting):
        seen = framing.placement(seen) or seen
    gated = None
    if isinstance(seen, Guidance):
        course = before.advance(now, None, lambda side: False)
        state = replace(state, course=course, face=None)
        # A turning head blurs, and may leave the detector's sight: the prompt stands.
        guidance = course.guidance if before.phase is Phase.TURN else seen
    else:
        frontal = state.frontal
        course = before.advance(
            now,
            pose.yaw(seen.landmarks),
            lambda side: relief.measure(frontal, flow.patch(seen), side).solid,
        )
        state, guidance = replace(state, course=course, face=seen.face), course.guidance
        if course.turns > before.turns:
            state = replace(state, evidence=state.evidence.with_turned(seen, matcher), frontal=b"")
        elif before.phase is Phase.HOLD and course.phase is not Phase.HOLD and not course.failure:
            evidence = state.evidence.with_frontal(seen, pipeline.gate, matcher)
            state, gated = replace(state, evidence=evidence, frontal=flow.patch(seen)), seen
    if course.phase is not Phase.OVER:
        return Step(state, guidance, course.progress, gated)
    outcome = state.evidence.judge(course.failure, pipeline.gate, matcher)
    return Step(State(course), guidance, course.progress, gated, outcome)
