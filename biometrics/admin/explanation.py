"""Retell a logged attempt stage by stage."""

from collections.abc import Iterator
from dataclasses import dataclass

from biometrics.models import Attempt
from biometrics.reasons import Reason


@dataclass(frozen=True)
class Stage:
    name: str
    state: str  # "passed", "stopped" or "skipped"
    text: str
    milliseconds: float | None


# The stage at which each reason stops an attempt, and why. Any other is the challenge's.
STOPS: dict[str, tuple[str, str]] = {
    Reason.NOT_ENROLLED: ("account", "No active user of this name has a face enrolled."),
    Reason.LOCKED_OUT: ("account", "Too many failures in a row. No picture was looked at."),
    Reason.BAD_SIGNATURE: ("account", "The browser did not prove that it holds its key."),
    Reason.NO_FACE: ("detect", "No face was found."),
    Reason.MULTIPLE_FACES: ("detect", "Several faces of similar size were found."),
    Reason.LOW_QUALITY: ("quality", "The picture is too poor to judge."),
    Reason.WRONG_TURN: ("challenge", "The head turned the wrong way."),
    Reason.NO_TURN: ("challenge", "The head did not turn when asked."),
    Reason.FLAT_MOTION: ("challenge", "A flat picture explains the motion."),
    Reason.FACE_CHANGED: ("challenge", "The frames show different people."),
    Reason.ABANDONED: ("challenge", "It was left unfinished, which counts as a failure."),
    Reason.SPOOF: ("gate", "It looks like a photo or a screen, so it was never embedded."),
    Reason.DIFFERENT_PEOPLE: ("embed", "The pictures show different people."),
    Reason.NO_MATCH: ("compare", "The face is not the enrolled one."),
}
# In order: the key of each stage's timing, its name, and what passing it means.
STAGES = (
    ("account", "Account", "The try was allowed."),
    ("decode", "Decode", "The pictures were read."),
    ("detect", "Detect", "One face was found."),
    ("quality", "Quality", "It is large, bright and sharp enough."),
    ("challenge", "Challenge", "A solid head turned as it was asked to."),
    ("gate", "Spoof gate", "It looks live."),
    ("embed", "Embed", "The face was turned into numbers."),
    ("compare", "Compare", "The face is the enrolled one."),
)


def stages(attempt: Attempt) -> Iterator[Stage]:
    challenge = ("challenge", f"{attempt.get_reason_display()}.")
    stop, why = ("", "") if attempt.accepted else STOPS.get(attempt.reason, challenge)
    state = "passed"
    for key, name, meaning in STAGES:
        if key == "challenge" and stop != key and key not in attempt.timings:
            continue
        if key == "compare" and attempt.kind == Attempt.Kind.ENROLL:
            name, meaning = "Store", "The template was encrypted and stored."
        if state != "passed":
            state, text = "skipped", "Not reached."
        elif key == stop:
            state, text = "stopped", f"{why} {_evidence(attempt, key) or attempt.advice}"
        else:
            text = f"{meaning} {_evidence(attempt, key)}"
        yield Stage(name, state, text.strip(), attempt.timings.get(key))


def _evidence(attempt: Attempt, key: str) -> str:
    if key == "gate" and attempt.spoof_score is not None and attempt.spoof_threshold is not None:
        return (
            f"Spoof score {attempt.spoof_score:.3f}; gate {attempt.model_version} refuses from "
            f"{attempt.spoof_threshold:.3f}."
        )
    if key == "compare" and attempt.distance is not None and attempt.distance_threshold is not None:
        return (
            f"Distance {attempt.distance:.3f}; {attempt.embedder_version} accepts up to "
            f"{attempt.distance_threshold:.3f}."
        )
    return ""
