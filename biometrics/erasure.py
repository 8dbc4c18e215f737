"""Erase a face, or a whole user. Attempts stay as counts, with nothing of the person in them."""

from django.db import transaction
from django.db.models import Q

from biometrics import devices, lockout, pictures
from biometrics.models import Attempt, Factor, HostedSession, Template, User


@transaction.atomic
def erase_face(user: User) -> None:
    """Remove everything that was derived from the user's face, and their consents."""
    Template.objects.filter(user=user).delete()
    user.challenges.all().delete()
    # They hold the name, and one that is still open could enroll the user again.
    asker = Q(key__client=user.client) if user.client else Q(key__client__site_accounts=True)
    HostedSession.objects.filter(asker, username=user.username).delete()
    # Browsers and codes mean something only beside a face.
    devices.forget(user.devices.all())
    user.recovery_codes.all().delete()
    pictures.withdraw(user)
    user.consents.all().delete()
    user.attempts.update(spoof_score=None, distance=None)
    lockout.reset(user, Factor.FACE)


@transaction.atomic
def erase_user(user: User) -> None:
    erase_face(user)
    lockout.reset(user)
    # Attempts that were refused before the user existed hold the name but no link.
    same_owner = (
        Q(client=user.client) if user.client else Q(client=None) | Q(client__site_accounts=True)
    )
    unlinked = Attempt.objects.filter(same_owner, username=user.username)
    for attempts in (user.attempts.all(), unlinked):
        attempts.update(username="", address=None, user_agent="", spoof_score=None, distance=None)
    user.delete()
