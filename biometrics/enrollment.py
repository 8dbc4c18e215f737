"""Enroll a face: judge the photos, then store the template, the consent and the attempt as one."""

import dataclasses
from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.db import transaction

from biometrics import attempts, engine, judging, pictures, usernames
from biometrics.attempts import Origin
from biometrics.models import Attempt, Template, User
from biometrics.reasons import Reason
from ml.timings import Timings

DEACTIVATED = "The user is deactivated. An admin can activate them again."


class AlreadyEnrolled(Exception):
    pass


def enroll(
    username: str,
    files: Sequence[bytes],
    origin: Origin,
    *,
    consent: str,
    keep_images: str = "",
    replace: bool = False,
) -> Attempt:
    """Return the logged attempt; a refused one changes nothing else.

    `consent` is the wording that was agreed to, and `keep_images` that of the separate consent to
    keeping pictures, if it was given. Raises AlreadyEnrolled, BadImage or Overloaded.
    """
    if not replace and User.objects.named(username, origin.owner).exclude(template=None).exists():
        raise AlreadyEnrolled
    timings = Timings()
    with engine.inference_slot():
        candidate = judging.build_template(judging.decode_all(files, timings), timings)
    return conclude(
        username,
        candidate,
        origin,
        timings,
        consent=consent,
        keep_images=keep_images,
        replace=replace,
    )


@transaction.atomic
def conclude(
    username: str,
    candidate: judging.Candidate,
    origin: Origin,
    timings: Timings,
    *,
    consent: str,
    keep_images: str = "",
    replace: bool = False,
) -> Attempt:
    """Log the attempt, and store the candidate if accepted. Only a client's user is created."""
    decision = candidate.decision
    # The row lock puts parallel enrollments of one user in order.
    users = User.objects.select_for_update(no_key=True)
    identity = {"client": origin.owner, "username": usernames.normalize(username)}
    user = users.filter(**identity).first()
    if user and not user.is_active:
        decision = dataclasses.replace(decision, reason=Reason.NOT_ENROLLED, advice=DEACTIVATED)
    if decision.accepted:
        if origin.owner:
            user, _ = users.get_or_create(**identity, defaults={"password": make_password(None)})
        else:
            user = users.get(**identity)
        _store(user, candidate, replace=replace)
        user.consents.create(wording=consent)
        if keep_images:
            pictures.allow(user, keep_images)
    kind = Attempt.Kind.ENROLL
    return attempts.record(kind, decision, username, user, origin, timings.milliseconds)


def _store(user: User, candidate: judging.Candidate, *, replace: bool) -> None:
    earlier = Template.objects.filter(user=user)
    if replace:
        earlier.delete()
    elif earlier.exists():
        raise AlreadyEnrolled
    template = Template(
        user=user,
        embedder=candidate.embedder,
        embedder_version=candidate.decision.embedder_version,
        photos=candidate.photos,
    )
    template.seal(candidate.template)
    template.save()
