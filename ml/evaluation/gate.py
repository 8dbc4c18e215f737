"""A gate's error rates, in the terms of ISO/IEC 30107-3.

APCER is the share of attacks accepted, and BPCER that of live faces refused. Both count the
frames that reach the gate; those stopped before it are counted apart, by reason.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import cv2
import numpy as np

from ml import metrics
from ml.arrays import Array
from ml.datasets import Example
from ml.gate.crops import Crop
from ml.gate.model import Gate
from ml.locate import Unusable
from ml.pipeline import Pipeline

PAPER_THRESHOLDS = (0.5, 0.59, 0.7)
_THUMBNAIL = Crop(span=2.7, size=144)


@dataclass(frozen=True)
class Scored:
    spoof: bool
    group: str
    kind: str
    spoof_score: float
    logits: dict[str, float]
    thumbnail: bytes  # JPEG


@dataclass
class Evaluation:
    gate: Gate
    frames: list[Scored] = field(default_factory=list)
    stopped: dict[str, Counter[str]] = field(
        default_factory=lambda: {"live": Counter(), "spoof": Counter()}
    )

    @property
    def apcer(self) -> float | None:
        return self._mean(self._wrong(self.gate.threshold)[self._column("spoof")])

    @property
    def bpcer(self) -> float | None:
        return self._mean(self._wrong(self.gate.threshold)[~self._column("spoof")])

    @property
    def eer(self) -> float | None:
        return self._eer(self._column("spoof_score"))

    def stop(self, spoof: bool, reason: str) -> None:
        self.stopped["spoof" if spoof else "live"][reason] += 1

    def scores(self, spoof: bool) -> Array:
        return np.array([frame.spoof_score for frame in self.frames if frame.spoof == spoof])

    def worst_mistakes(self, spoof: bool, count: int = 12) -> list[Scored]:
        flags = self._wrong(self.gate.threshold)
        wrong = [f for f, flag in zip(self.frames, flags, strict=True) if flag and f.spoof == spoof]
        return sorted(wrong, key=lambda frame: frame.spoof_score, reverse=not spoof)[:count]

    def as_dict(self) -> dict[str, Any]:
        spoof, groups, kinds = map(self._column, ("spoof", "group", "kind"))
        wrong = self._wrong(self.gate.threshold)
        caught, missed = int((spoof & ~wrong).sum()), int((spoof & wrong).sum())
        refused, passed = int((~spoof & wrong).sum()), int((~spoof & ~wrong).sum())
        return {
            "gate": self.gate.version,
            "threshold": self.gate.threshold,
            **self._rates(wrong),
            "apcer_interval": self._interval(wrong, spoof),
            "bpcer_interval": self._interval(wrong, ~spoof),
            "eer": self.eer,
            "precision": caught / (caught + refused) if caught + refused else None,
            "recall": caught / (caught + missed) if caught + missed else None,
            "confusion": {
                "spoof_refused": caught,
                "spoof_accepted": missed,
                "live_refused": refused,
                "live_accepted": passed,
            },
            "stopped_before_gate": {name: dict(counts) for name, counts in self.stopped.items()},
            "by_kind": {
                str(kind or "unspecified"): {
                    "frames": int((chosen := spoof & (kinds == kind)).sum()),
                    "apcer": self._mean(wrong[chosen]),
                    "apcer_interval": self._interval(wrong, chosen),
                }
                for kind in np.unique(kinds[spoof])
            },
            "by_site": {
                str(group): {
                    "frames": int((groups == group).sum()),
                    **self._rates(wrong, groups == group),
                }
                for group in np.unique(groups)
            },
            "by_part": {
                part: {**self._rates((logits >= limit) != spoof), "eer": self._eer(logits)}
                for part, limit in self.gate.manifest.alone.items()
                for logits in [np.array([frame.logits[part] for frame in self.frames])]
            },
            "by_threshold": {
                str(limit): self._rates(self._wrong(limit)) for limit in PAPER_THRESHOLDS
            },
        }

    def _column(self, name: str) -> Array:
        values = [getattr(frame, name) for frame in self.frames]
        return np.array(values, bool if name == "spoof" else None)

    def _wrong(self, threshold: float) -> Array:
        return np.asarray((self._column("spoof_score") >= threshold) != self._column("spoof"))

    def _rates(self, wrong: Array, among: Array | bool = True) -> dict[str, float | None]:
        spoof = self._column("spoof")
        return {
            "apcer": self._mean(wrong[spoof & among]),
            "bpcer": self._mean(wrong[~spoof & among]),
        }

    def _interval(self, wrong: Array, among: Array) -> dict[str, float] | None:
        if not among.any():
            return None
        return asdict(metrics.rate_interval(wrong[among], self._column("group")[among]))

    def _eer(self, scores: Array) -> float | None:
        spoof = self._column("spoof")
        if spoof.all() or not spoof.any():
            return None
        return metrics.equal_error_rate(scores[~spoof], scores[spoof])

    @staticmethod
    def _mean(flags: Sequence[bool] | Array) -> float | None:
        return float(np.mean(flags)) if len(flags) else None


def evaluate(pipeline: Pipeline, examples: Iterable[Example]) -> Evaluation:
    evaluation = Evaluation(pipeline.gate)
    for example in examples:
        found = pipeline.locator.locate(example.image)
        if isinstance(found, Unusable):
            evaluation.stop(example.spoof, found.verdict.value)
            continue
        logits = pipeline.gate.logits(found)
        thumbnail = cv2.imencode(".jpg", _THUMBNAIL(found)[..., ::-1])[1].tobytes()
        score = pipeline.gate.combine(logits)
        evaluation.frames.append(
            Scored(example.spoof, example.group, example.kind, score, logits, thumbnail)
        )
    return evaluation
