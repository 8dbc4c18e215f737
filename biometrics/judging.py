"""Turn frames into decisions. Nothing here writes; callers hold the inference slot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from biometrics import engine
from biometrics.decisions import Decision
from biometrics.models import Template
from biometrics.reasons import Reason
from ml.arrays import Array, Image
from ml.decode import decode
from ml.match import Matcher
from ml.timings import Timings
from ml.verdict import Verdict

MAX_IMAGES = 5
DIFFERENT_PEOPLE = "The images show different people."


@dataclass(frozen=True)
class Candidate:
    """A face offered for enrollment. `template` is empty unless the decision accepts it."""

    decision: Decision
    embedder: str = ""
    template: bytes = b""
    photos: int = 0


def decode_all(files: Sequence[bytes], timings: Timings) -> list[Image]:
    with timings.stage("decode"):
        return [decode(file) for file in files]


def compare(template: Template, frames: Sequence[Image], timings: Timings) -> Decision:
    return compare_unsealed(template.embedder, template.unseal(), frames, timings)


def compare_unsealed(
    embedder: str, template: bytes, frames: Sequence[Image], timings: Timings
) -> Decision:
    """Gate the frames and make one fused comparison with the template."""
    matcher = engine.matcher(embedder)
    decision, embeddings = _embed_live(frames, matcher, timings, every_frame=False)
    if decision.reason == Reason.DIFFERENT_PEOPLE:
        return replace(decision, reason=Reason.NO_MATCH)
    if embeddings is None:
        return decision
    return match(decision, matcher, template, embeddings, timings)


def match(
    decision: Decision, matcher: Matcher, template: bytes, embeddings: Array, timings: Timings
) -> Decision:
    """Complete the decision on one live person, by comparing them with the template."""
    with timings.stage("compare"):
        distance = float(matcher.distance(template, embeddings))
    return replace(
        decision,
        reason=Reason.MATCH if distance <= matcher.threshold else Reason.NO_MATCH,
        distance=distance,
        distance_threshold=matcher.threshold,
    )


def build_template(frames: Sequence[Image], timings: Timings) -> Candidate:
    """Gate the frames, each on its own, and fuse them into a template."""
    matcher = engine.active_matcher()
    decision, embeddings = _embed_live(frames, matcher, timings, every_frame=True)
    if embeddings is None:
        return Candidate(decision)
    return fuse(decision, matcher, embeddings)


def fuse(decision: Decision, matcher: Matcher, embeddings: Array) -> Candidate:
    """Complete the decision on one live person, by making a template of them."""
    decision = replace(decision, reason=Reason.ENROLLED)
    return Candidate(decision, matcher.name, matcher.template(embeddings), len(embeddings))


def _embed_live(
    frames: Sequence[Image], matcher: Matcher, timings: Timings, *, every_frame: bool
) -> tuple[Decision, Array | None]:
    """Return a refusal, with embeddings for the caller to overturn it if one live person shows."""
    pipeline = engine.pipeline()
    screening = pipeline.screen(frames, timings, every_frame=every_frame)
    live = screening.verdict == Verdict.LIVE
    decision = Decision(
        Reason.NO_MATCH if live else Reason(screening.verdict.value),
        screening.advice,
        spoof_score=screening.spoof_score,
        spoof_threshold=pipeline.gate.threshold,
        model_version=pipeline.gate.version,
        embedder_version=matcher.version,
        sightings=screening.sightings,
    )
    if not live:
        return decision, None
    with timings.stage("embed"):
        embeddings = matcher.embed(screening.sightings)
    if not matcher.one_person(embeddings):
        return replace(decision, reason=Reason.DIFFERENT_PEOPLE, advice=DIFFERENT_PEOPLE), None
    return decision, embeddings
