"""What a challenge means for the lock-out, the template and the attempt log."""

from django.utils import timezone

from biometrics import attempts, engine, enrollment, judging, verification
from biometrics.attempts import Origin
from biometrics.decisions import Decision
from biometrics.lockout import Counter, Try
from biometrics.models import Attempt, Challenge, Factor, Template
from biometrics.reasons import Reason
from ml.liveness.challenge import Step
from ml.timings import Timings

# A last frame that arrives just in time still has to be judged.
GRACE_SECONDS = engine.QUEUE_SECONDS + 5


def reserve_try(challenge: Challenge) -> Try:
    """For the rest of the challenge's life. Raises LockedOut."""
    assert challenge.user
    left = (challenge.expires_at - timezone.now()).total_seconds() + GRACE_SECONDS
    return verification.reserve_try(challenge.user, _origin(challenge), lifetime=left, patience=0)


def judge(challenge: Challenge, last: Step, timings: Timings) -> judging.Candidate:
    """The decision and, for an accepted enrollment, the template. Writes nothing."""
    outcome = last.outcome
    assert outcome
    gate, matcher = engine.pipeline().gate, engine.matcher(challenge.embedder)
    decision = Decision(
        Reason(outcome.failure.value) if outcome.failure else Reason.NO_MATCH,
        spoof_score=outcome.spoof_score,
        spoof_threshold=gate.threshold,
        model_version=gate.version,
        embedder_version=matcher.version,
        sightings=(last.gated,) if last.gated else (),
    )
    if outcome.embeddings is None:
        return judging.Candidate(decision)
    if challenge.kind == Attempt.Kind.ENROLL:
        return judging.fuse(decision, matcher, outcome.embeddings)
    assert challenge.template
    template = challenge.template.unseal()
    return judging.Candidate(
        judging.match(decision, matcher, template, outcome.embeddings, timings)
    )


def conclude(
    challenge: Challenge, candidate: judging.Candidate, timings: Timings
) -> tuple[Attempt, int | None]:
    """Log the attempt. Returns it and, if it is accepted, the id of the user's template."""
    origin, template = _origin(challenge), challenge.template
    if challenge.kind == Attempt.Kind.ENROLL:
        attempt = enrollment.conclude(
            challenge.username,
            candidate,
            origin,
            timings,
            consent=challenge.consent,
            replace=template is not None,
        )
        template = Template.objects.filter(user=attempt.user).first()
    else:
        assert template
        reserved = _reserved(challenge)
        attempt = verification.conclude(template, candidate.decision, reserved, origin, timings)
    return attempt, template.pk if template and attempt.accepted else None


def break_off(challenge: Challenge, reason: Reason) -> None:
    """Leaving before anything was at stake is no attempt, and goes unlogged."""
    if challenge.try_id:
        _reserved(challenge).fail()
    if challenge.try_id or reason != Reason.ABANDONED:
        kind, user = Attempt.Kind(challenge.kind), challenge.user
        origin = _origin(challenge)
        attempts.record(kind, Decision(reason), challenge.username, user, origin, challenge.timings)


def _reserved(challenge: Challenge) -> Try:
    assert challenge.user
    return Try(Counter.of(challenge.user, Factor.FACE, challenge.source), challenge.try_id)


def _origin(challenge: Challenge) -> Origin:
    return Origin(challenge.source, challenge.client, challenge.address, challenge.user_agent)
