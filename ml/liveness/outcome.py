from dataclasses import dataclass
from enum import StrEnum

from ml.arrays import Array


class Failure(StrEnum):
    WRONG_TURN = "wrong_turn"  # The other way, or before it was asked for.
    NO_TURN = "no_turn"
    FLAT_MOTION = "flat_motion"
    SPOOF = "spoof"
    FACE_CHANGED = "face_changed"


@dataclass(frozen=True)
class Outcome:
    """How a challenge ended. Passing shows one live person; who it is, the caller must ask."""

    failure: Failure | None
    spoof_score: float | None  # Fused over the gated frames, if there were any.
    embeddings: Array | None = None  # Of the frontal frames that passed the gate; only on a pass.

    @property
    def passed(self) -> bool:
        return self.failure is None
