"""Run a head-turn challenge over many requests, any of which may reach any worker.

Nothing here knows of logins. A `holder` is a secret that the caller ties to one browser, one
user and one purpose, and only that holder can play the challenge.
"""

import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from biometrics import challenge_endings, devices, engine, verification
from biometrics.attempts import Origin
from biometrics.digests import digest
from biometrics.lockout import LockedOut
from biometrics.models import Attempt, Challenge, Device, Template, User
from biometrics.reasons import Reason
from ml.decode import decode
from ml.liveness.challenge import Step, step
from ml.liveness.guidance import Guidance
from ml.liveness.state import State
from ml.timings import Timings

LIFETIME = timedelta(seconds=60)


class ChallengeGone(Exception):
    """It has ended or expired, or was never this holder's."""


class OutOfTurn(Exception):
    """The frame is not the next one, or another got there first."""


class BadSignature(Exception):
    pass


@dataclass(frozen=True)
class Frame:
    index: int
    file: bytes
    # The device's, over "CHALLENGE_ID:INDEX:" and the file.
    signature: bytes = b""


@dataclass(frozen=True)
class Answer:
    guidance: Guidance
    progress: float
    attempt: Attempt | None = None  # Set when the challenge is over.
    template_id: int | None = None  # What an accepted attempt matched or stored.


def begin_verification(
    template: Template, origin: Origin, holder: str, device: Device | None = None
) -> UUID:
    """With a device, every frame needs its signature. Raises LockedOut."""
    user = template.user
    abandon(holder)
    # Nobody should pose for the camera only to hear that they must wait.
    verification.reserve_try(user, origin, patience=0).give_back()
    fields = {"user": user, "template": template, "device": device, "embedder": template.embedder}
    key = device.public_key if device else b""
    return _issue(Attempt.Kind.VERIFY, user.username, origin, holder, public_key=key, **fields)


def begin_enrollment(
    username: str, origin: Origin, holder: str, *, consent: str, replace: Template | None = None
) -> UUID:
    """`consent` is the wording that was agreed to. A client's user need not exist yet."""
    abandon(holder)
    user = User.objects.named(username, origin.owner).first()
    fields = {"user": user, "template": replace, "embedder": engine.active_matcher().name}
    return _issue(Attempt.Kind.ENROLL, username, origin, holder, consent=consent, **fields)


def advance(challenge_id: UUID, holder: str, frame: Frame) -> Answer:
    """Judge the next frame.

    Raises ChallengeGone, BadSignature, LockedOut or AlreadyEnrolled, which leave nothing to play
    for, or OutOfTurn, BadImage or Overloaded, which leave the challenge where it was.
    """
    challenge = _admit(challenge_id, holder, frame)
    timings = Timings()
    timings.milliseconds = challenge.timings
    state = State.from_bytes(challenge.unseal())
    # Unlike an upload's, this try is not given back on an error: that would be a free way out.
    if state.needs_try and challenge.kind == Attempt.Kind.VERIFY and not challenge.try_id:
        _reserve_try(challenge)
    result = _step(challenge, state, frame, timings)
    if result.outcome:
        return _finish(challenge, result, timings)
    challenge.seal(result.state.to_bytes())
    if not _as_read(challenge).update(
        frames=frame.index + 1, ciphertext=challenge.ciphertext, timings=timings.milliseconds
    ):
        raise OutOfTurn
    return Answer(result.guidance, result.progress)


def abandon(holder: str) -> None:
    _drop(Challenge.objects.filter(holder=digest(holder)), Reason.ABANDONED)


def expire() -> None:
    """Erase the challenges whose time is up. One that had reserved a try counts as a failure."""
    _drop(Challenge.objects.filter(expires_at__lte=timezone.now()), Reason.ABANDONED)


def _issue(kind: Attempt.Kind, username: str, origin: Origin, holder: str, **fields: Any) -> UUID:
    expire()
    challenge = Challenge(
        kind=kind,
        username=username,
        holder=digest(holder),
        expires_at=timezone.now() + LIFETIME,
        **vars(origin),
        **fields,
    )
    challenge.seal(State.start().to_bytes())
    challenge.save(force_insert=True)
    return challenge.id


def _admit(challenge_id: UUID, holder: str, frame: Frame) -> Challenge:
    rows = Challenge.objects.filter(pk=challenge_id, holder=digest(holder))
    try:
        challenge = rows.get()
    except Challenge.DoesNotExist:
        raise ChallengeGone from None
    if challenge.expires_at <= timezone.now():
        _drop(rows, Reason.ABANDONED)
        raise ChallengeGone
    message = f"{challenge.id}:{frame.index}:".encode() + frame.file
    if challenge.device_id and not devices.signed(
        bytes(challenge.public_key), message, frame.signature
    ):
        _drop(rows, Reason.BAD_SIGNATURE)
        raise BadSignature
    if frame.index != challenge.frames:
        raise OutOfTurn
    return challenge


def _as_read(challenge: Challenge) -> QuerySet[Challenge]:
    """Every write is conditional on this, so of parallel frames only one counts or is answered."""
    return Challenge.objects.filter(pk=challenge.pk, frames=challenge.frames)


def _reserve_try(challenge: Challenge) -> None:
    row = _as_read(challenge).filter(try_id="")
    try:
        reserved = challenge_endings.reserve_try(challenge)
    except LockedOut:
        row.delete()
        raise
    if not row.update(try_id=reserved.id):
        reserved.give_back()
        raise OutOfTurn
    challenge.try_id = reserved.id


def _step(challenge: Challenge, state: State, frame: Frame, timings: Timings) -> Step:
    with engine.inference_slot():
        with timings.stage("decode"):
            image = decode(frame.file)
        with timings.stage("challenge"):
            matcher = engine.matcher(challenge.embedder)
            return step(state, image, time.time(), engine.pipeline(), matcher)


def _finish(challenge: Challenge, last: Step, timings: Timings) -> Answer:
    with engine.inference_slot():
        candidate = challenge_endings.judge(challenge, last, timings)
    with transaction.atomic():
        # It may have moved on, or been abandoned or erased, during the inference.
        if not _as_read(challenge).delete()[0]:
            raise ChallengeGone
        attempt, template_id = challenge_endings.conclude(challenge, candidate, timings)
    return Answer(last.guidance, last.progress, attempt, template_id)


def _drop(rows: QuerySet[Challenge], reason: Reason) -> None:
    for challenge in rows.defer("ciphertext"):
        with transaction.atomic():
            if Challenge.objects.filter(pk=challenge.pk).delete()[0]:
                challenge_endings.break_off(challenge, reason)
