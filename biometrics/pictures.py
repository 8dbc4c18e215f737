"""Keep an attempt's picture for review, if its user has separately agreed to that."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from antispoof.models import Picture
from biometrics.decisions import Decision
from biometrics.models import Attempt, Consent, User
from biometrics.prepared import Select, Slot
from biometrics.reasons import Reason

# A live face that is not the user's may belong to someone who agreed to nothing.
STRANGERS = frozenset({Reason.NO_MATCH, Reason.DIFFERENT_PEOPLE, Reason.FACE_CHANGED})

_keeping = Consent.objects.filter(purpose=Consent.Purpose.KEEP_IMAGES)
_LOCKED_CONSENT = Select(_keeping.select_for_update().filter(user=Slot(Consent, "user")))


def allow(user: User, wording: str) -> None:
    if not is_allowed(user):
        user.consents.create(purpose=Consent.Purpose.KEEP_IMAGES, wording=wording)


def is_allowed(user: User) -> bool:
    return _consents(user).exists()


@transaction.atomic
def withdraw(user: User) -> None:
    """End the consent and delete the pictures that it covered, labelled or not."""
    _consents(user).delete()
    Picture.objects.filter(owner=user, source=Picture.Source.ATTEMPT).delete()


@transaction.atomic(savepoint=False)
def keep(attempt: Attempt, decision: Decision) -> None:
    # The row lock makes a parallel withdrawal wait, so that it finds this picture too.
    if not attempt.user or not _LOCKED_CONSENT.one(user=attempt.user_id):
        return
    from antispoof.samples import picture_of  # Commands that keep no picture skip its imports.

    if decision.accepted:
        identity = Picture.Identity.VOUCHED
    elif decision.reason in STRANGERS:
        identity = Picture.Identity.STRANGER
    else:
        identity = Picture.Identity.UNCHECKED
    score, threshold = decision.spoof_score, decision.spoof_threshold
    # A score that is missing, or not a number, is as doubtful as any.
    scored = score is not None and threshold is not None and 0 <= score <= 1
    picture_of(
        decision.sightings[len(decision.sightings) // 2],
        created_at=attempt.created_at,
        expires_at=expiry(attempt.created_at, accepted=attempt.accepted),
        source=Picture.Source.ATTEMPT,
        owner=attempt.user,
        identity=identity,
        attempt_id=attempt.pk,
        group=f"user:{attempt.user_id}",
        spoof_score=score if scored else None,
        margin=abs((score or 0) - (threshold or 0)) if scored else 0,
    ).save(force_insert=True)


def expiry(taken_at: datetime, *, accepted: bool) -> datetime:
    days = settings.FACEGATE_PICTURE_DAYS if accepted else settings.FACEGATE_REFUSED_PICTURE_DAYS
    return taken_at + timedelta(days=days)


def _consents(user: User) -> QuerySet[Consent]:
    return _keeping.filter(user=user)
