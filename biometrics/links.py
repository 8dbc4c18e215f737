"""One-time links: invitations and password resets. Only a hash of each token is stored."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from biometrics.digests import digest
from biometrics.models import Link, User

INVITATION_LIFETIME = timedelta(days=7)
RESET_LIFETIME = timedelta(hours=24)


def invite() -> str:
    """The path of a link with which one person can sign up."""
    return reverse("web:invitation", args=[_create(None, INVITATION_LIFETIME)])


@transaction.atomic
def reset(user: User) -> str:
    """The path of a link that sets a site account's password. It replaces any earlier link."""
    if user.client_id:
        raise ValueError("A client's user has no password to reset.")
    user.reset_links.all().delete()
    return reverse("web:reset-link", args=[_create(user, RESET_LIFETIME)])


def find_invitation(token: str) -> Link | None:
    return _unexpired(token).filter(user=None).first()


def find_reset(token: str) -> Link | None:
    return _unexpired(token).filter(user__is_active=True).first()


def spend(link: Link) -> bool:
    """True for only one of the requests that hold the link."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    return bool(deleted)


def expire() -> None:
    Link.objects.filter(expires_at__lte=timezone.now()).delete()


def _create(user: User | None, lifetime: timedelta) -> str:
    token = secrets.token_urlsafe(32)
    Link.objects.create(digest=digest(token), user=user, expires_at=timezone.now() + lifetime)
    return token


def _unexpired(token: str) -> QuerySet[Link]:
    return Link.objects.filter(digest=digest(token), expires_at__gt=timezone.now())
