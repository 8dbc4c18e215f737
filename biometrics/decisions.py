from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from biometrics.reasons import ACCEPTED, Reason

if TYPE_CHECKING:
    from ml.locate import Sighting


@dataclass(frozen=True)
class Decision:
    """What became of some frames. A stage that was not reached leaves its fields empty."""

    reason: Reason
    advice: str = ""
    spoof_score: float | None = None
    spoof_threshold: float | None = None
    model_version: str = ""
    distance: float | None = None
    distance_threshold: float | None = None
    embedder_version: str = ""
    sightings: tuple["Sighting", ...] = field(default=(), repr=False, compare=False)

    @property
    def accepted(self) -> bool:
        return self.reason in ACCEPTED
