"""What the gate and the embedder make of the frames that count. It stays hidden until the end."""

from dataclasses import dataclass, replace

import numpy as np

from ml.arrays import Array
from ml.gate.model import Gate
from ml.liveness.outcome import Failure, Outcome
from ml.locate import Sighting
from ml.match import Matcher

MIN_LIVE_FRAMES = 3
# The furthest that a face may embed from the mean of the frontal ones, by embedder.
TOLERANCE = {"dlib": 0.5, "sface": 1.0}


@dataclass(frozen=True)
class Evidence:
    spoof_scores: tuple[float, ...] = ()
    frontal: tuple[bytes, ...] = ()  # Embeddings, of those frames that passed the gate.
    turned: tuple[bytes, ...] = ()

    def with_frontal(self, sighting: Sighting, gate: Gate, matcher: Matcher) -> "Evidence":
        score = gate.spoof_score(sighting)
        live = (_embed(sighting, matcher),) if 0 <= score < gate.threshold else ()
        return Evidence((*self.spoof_scores, score), self.frontal + live, self.turned)

    def with_turned(self, sighting: Sighting, matcher: Matcher) -> "Evidence":
        return replace(self, turned=(*self.turned, _embed(sighting, matcher)))

    def judge(self, failure: Failure | None, gate: Gate, matcher: Matcher) -> Outcome:
        """A failure of movement comes first: then the reason tells nothing about the gate."""
        score = gate.fuse(self.spoof_scores) if self.spoof_scores else None
        if failure:
            return Outcome(failure, score)
        if score is None or not score < gate.threshold or len(self.frontal) < MIN_LIVE_FRAMES:
            return Outcome(Failure.SPOOF, score)
        frontal = _rows(self.frontal)
        drift = np.linalg.norm(_rows(self.turned) - frontal.mean(axis=0), axis=1).max()
        if not (matcher.one_person(frontal) and drift <= TOLERANCE[matcher.name]):
            return Outcome(Failure.FACE_CHANGED, score)
        return Outcome(None, score, frontal)


def _embed(sighting: Sighting, matcher: Matcher) -> bytes:
    return bytes(matcher.embed([sighting]).astype("<f4").tobytes())


def _rows(embeddings: tuple[bytes, ...]) -> Array:
    return np.stack([np.frombuffer(embedding, "<f4") for embedding in embeddings])
