"""All that a challenge remembers between frames, so that any worker can take the next one."""

import json
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field
from typing import Self

from ml.detect import Face
from ml.liveness.course import Course, Phase
from ml.liveness.evidence import Evidence
from ml.liveness.outcome import Failure
from ml.liveness.plan import Plan, Side


@dataclass(frozen=True)
class State:
    """Biometric data, and the plan: store it encrypted and never send it to the browser."""

    course: Course
    evidence: Evidence = field(default_factory=Evidence)
    face: Face | None = None  # Where it was last seen.
    frontal: bytes = b""  # The patch that the present turn is compared with.

    @classmethod
    def start(cls, plan: Plan | None = None) -> Self:
        return cls(Course(plan or Plan.draw()))

    @property
    def needs_try(self) -> bool:
        """True from just before the first gated frame: reserve a try before stepping on."""
        return self.course.phase is not Phase.SETTLE

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), default=lambda data: b64encode(data).decode()).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        state = json.loads(data)
        course, evidence, face = state["course"], state["evidence"], state["face"]
        course |= {
            "plan": Plan(tuple(map(Side, course["plan"]["sides"])), tuple(course["plan"]["holds"])),
            "phase": Phase(course["phase"]),
            "failure": course["failure"] and Failure(course["failure"]),
        }
        return cls(
            Course(**course),
            Evidence(
                tuple(evidence["spoof_scores"]),
                tuple(map(b64decode, evidence["frontal"])),
                tuple(map(b64decode, evidence["turned"])),
            ),
            face and Face(**face),
            b64decode(state["frontal"]),
        )
