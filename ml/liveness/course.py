"""Follows a head through a plan. It sees only pose and time, so its prompts can leak no score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from ml.liveness.guidance import Guidance
from ml.liveness.outcome import Failure
from ml.liveness.plan import Plan, Side

# In units of `pose.yaw`, where 0.1 is about 15 degrees.
FRONTAL = 0.15  # Faces are not symmetric, so the rest are relative to the user's own centre.
CENTRED = 0.07
TURNED = 0.1
ASTRAY = 0.14
TOO_FAR = 0.22  # Towards profile, too little of the frontal view is left to follow.

STEADY_FRAMES = 3
STRAY_FRAMES = 2  # One frame may be a slip of the landmarks.
FLAT_FRAMES = 15
# A turn is overdue only once both have passed, so that a slow connection is not a refusal.
PATIENCE_SECONDS, PATIENCE_FRAMES = 4.0, 10

Solid = Callable[[Side], bool]  # Whether this frame shows a solid head turned to that side.


class Phase(StrEnum):
    SETTLE = "settle"  # Learning the user's centre. Nothing is at stake yet.
    HOLD = "hold"  # Facing the camera. It ends with a gated frame.
    TURN = "turn"
    RETURN = "return"
    OVER = "over"


@dataclass(frozen=True)
class Course:
    plan: Plan
    phase: Phase = Phase.SETTLE
    turns: int = 0  # Completed ones.
    centre: float = 0.0
    due: float = 0.0  # When this phase's time is up.
    frames: int = 0  # This and the next two count within the phase.
    strays: int = 0
    flats: int = 0
    overshot: bool = False
    failure: Failure | None = None

    @property
    def side(self) -> Side:
        """Of the turn being asked for, or being returned from."""
        return self.plan.sides[self.turns - (self.phase is Phase.RETURN)]

    @property
    def guidance(self) -> Guidance:
        match self.phase:
            case Phase.TURN if self.overshot:
                return Guidance.TURN_LESS
            case Phase.TURN:
                return Guidance.TURN_LEFT if self.side is Side.LEFT else Guidance.TURN_RIGHT
            case Phase.OVER:
                return Guidance.DONE
            case Phase.SETTLE if self.frames:
                return Guidance.HOLD_STILL
            case Phase.HOLD if not self.frames:
                return Guidance.HOLD_STILL
        return Guidance.LOOK_AT_CAMERA

    @property
    def progress(self) -> float:
        if self.phase is Phase.OVER:
            return 1.0
        within = {Phase.SETTLE: 0, Phase.RETURN: 0, Phase.HOLD: 1, Phase.TURN: 2}[self.phase]
        return (3 * self.turns + within) / (3 * len(self.plan.sides) + 2)

    def wants_frontal(self, now: float) -> bool:
        return self.phase is Phase.HOLD and now >= self.due

    def advance(self, now: float, yaw: float | None, solid: Solid) -> "Course":
        """`yaw` is None without a usable face. `solid` is costly, so it is asked only of a turn."""
        match self.phase:
            case Phase.SETTLE:
                return self._settle(now, yaw)
            case Phase.TURN:
                return self._turn(now, None if yaw is None else yaw - self.centre, solid)
            case Phase.HOLD if yaw is not None:
                return self._hold(now, yaw - self.centre)
            case Phase.RETURN if yaw is not None:
                return self._return(now, yaw - self.centre)
        return self

    def _settle(self, now: float, yaw: float | None) -> "Course":
        if yaw is None or abs(yaw) > FRONTAL:
            return Course(self.plan)
        if not self.frames or abs(yaw - self.centre) > CENTRED / 2:
            return Course(self.plan, centre=yaw, frames=1, due=now + self.plan.holds[0])
        frames = self.frames + 1
        steady = replace(self, centre=self.centre + (yaw - self.centre) / frames, frames=frames)
        if frames >= STEADY_FRAMES and now >= self.due:
            return steady._enter(Phase.HOLD, now)
        return steady

    def _hold(self, now: float, offset: float) -> "Course":
        if abs(offset) > CENTRED:
            return replace(self, frames=self.frames + 1)._stray(abs(offset) >= ASTRAY)
        if not self.wants_frontal(now):
            return replace(self, frames=0, strays=0)
        if self.turns == len(self.plan.sides):
            return self._enter(Phase.OVER, now)
        return self._enter(Phase.TURN, now + PATIENCE_SECONDS)

    def _turn(self, now: float, offset: float | None, solid: Solid) -> "Course":
        if now > self.due and self.frames >= PATIENCE_FRAMES:
            return self._fail(Failure.FLAT_MOTION if self.flats else Failure.NO_TURN)
        course = replace(self, frames=self.frames + 1)
        if offset is None:
            return course
        course = replace(course, overshot=offset * self.side > TOO_FAR)
        # Forgiving even one true turn would let a recording try both sides.
        if offset * self.side <= -TURNED and solid(Side(-self.side)):
            return self._fail(Failure.WRONG_TURN)
        if offset * self.side < TURNED:
            return course._stray(offset * self.side <= -ASTRAY)
        if solid(self.side):
            return replace(self._enter(Phase.RETURN, now), turns=self.turns + 1)
        if self.flats + 1 >= FLAT_FRAMES:
            return self._fail(Failure.FLAT_MOTION)
        return replace(course, flats=self.flats + 1)

    def _return(self, now: float, offset: float) -> "Course":
        if abs(offset) > CENTRED:
            return self._stray(offset * self.side <= -ASTRAY)
        return self._enter(Phase.HOLD, now + (*self.plan.holds, 0.0)[self.turns])

    def _stray(self, astray: bool) -> "Course":
        if astray and self.strays + 1 >= STRAY_FRAMES:
            return self._fail(Failure.WRONG_TURN)
        return replace(self, strays=self.strays + astray)

    def _enter(self, phase: Phase, due: float) -> "Course":
        return Course(self.plan, phase, self.turns, self.centre, due)

    def _fail(self, failure: Failure) -> "Course":
        return replace(self, phase=Phase.OVER, failure=failure)
