"""Erase a face, or a whole user. Attempts stay as counts, with nothing of the person in them."""

from django.db import transaction
from django.db.models import Q, QuerySet

from biometrics import devices, lockout, pictures
from biometrics.models import Attempt, Challenge, Client, Factor, HostedSession, Template, User


@transaction.atomic
def erase_face(user: User) -> None:
    """Remove all that was derived from the user's face, and their consents. Their sessions end."""
    # Challenges, the user, the template: the order in which an enrollment locks them.
    user.challenges.all().delete()
    # Sessions that only the face was keeping out would otherwise work again.
    user.end_sessions()
    Template.objects.filter(user=user).delete()
    _end_hosted_sessions(user.username, user.client)
    # Browsers and codes mean something only beside a face.
    devices.forget(user.devices.all())
    user.recovery_codes.all().delete()
    pictures.withdraw(user)
    user.pictures.all().delete()
    user.consents.all().delete()
    user.attempts.update(spoof_score=None, distance=None)
    lockout.reset(user, Factor.FACE)


@transaction.atomic
def erase_user(user: User) -> None:
    erase_face(user)
    lockout.reset(user)
    _strip(user.attempts.all())
    erase_name(user.username, user.client)
    user.delete()


@transaction.atomic
def erase_name(username: str, owner: Client | None) -> None:
    """Remove what was filed under a name that had no user, such as a refused enrollment."""
    _end_hosted_sessions(username, owner)
    same_owner = Q(client=owner) if owner else Q(client=None) | Q(client__site_accounts=True)
    Challenge.objects.filter(same_owner, username=username).delete()
    _strip(Attempt.objects.filter(same_owner, username=username))


def _end_hosted_sessions(username: str, owner: Client | None) -> None:
    """They hold the name, and one that is still open could enroll the user again."""
    asker = Q(key__client=owner) if owner else Q(key__client__site_accounts=True)
    HostedSession.objects.filter(asker, username=username).delete()


def _strip(attempts: QuerySet[Attempt]) -> None:
    attempts.update(username="", address=None, user_agent="", spoof_score=None, distance=None)
