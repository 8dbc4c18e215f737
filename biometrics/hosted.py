"""Hosted capture: a client sends its user's browser to our page, and reads the result from us."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from biometrics import challenges, verification
from biometrics.attempts import Origin
from biometrics.digests import digest
from biometrics.enrollment import AlreadyEnrolled
from biometrics.models import ApiKey, Attempt, Client, HostedSession, Template, User
from biometrics.return_urls import with_query

LIFETIME = timedelta(minutes=5)
# How long after the link's end a result can be read. An old pass should open nothing.
READABLE_FOR = timedelta(minutes=10)


class UnregisteredReturnUrl(Exception):
    pass


class NotEnrolled(Exception):
    pass


def create(
    key: ApiKey, kind: str, username: str, return_url: str, *, replace: bool = False
) -> tuple[HostedSession, str]:
    """The session and its link's token.

    Raises UnregisteredReturnUrl, NotEnrolled or AlreadyEnrolled.
    """
    if return_url not in key.return_urls:
        raise UnregisteredReturnUrl
    token = secrets.token_urlsafe(32)
    session = HostedSession(
        key=key,
        kind=kind,
        username=username,
        replace=replace,
        return_url=return_url,
        expires_at=timezone.now() + LIFETIME,
        link_digest=digest(token),
    )
    _template(session)
    session.save(force_insert=True)
    return session, token


def of_client(client: Client, session_id: UUID) -> HostedSession | None:
    return _readable().filter(pk=session_id, key__client=client).first()


def of_link(token: str) -> HostedSession | None:
    """A link dies with the key that made it."""
    session = _readable().filter(link_digest=digest(token)).first()
    return session if session and session.key.is_valid else None


def bind(session: HostedSession) -> str | None:
    """A secret for the first browser that asks in time, and None for every other."""
    secret = secrets.token_urlsafe(32)
    unbound = _row(session).filter(browser_digest="", expires_at__gt=timezone.now())
    return secret if unbound.update(browser_digest=digest(secret)) else None


def is_bound_to(session: HostedSession, secret: str) -> bool:
    return secrets.compare_digest(session.browser_digest, digest(secret))


def holder_of(session: HostedSession) -> str:
    """Good for a challenge only because the caller has checked `is_bound_to`."""
    return f"hosted/{session.pk}/{session.browser_digest}"


def begin(session: HostedSession, origin: Origin, consent: str) -> UUID:
    """Issue a challenge. Raises NotEnrolled, AlreadyEnrolled or LockedOut."""
    template, holder = _template(session), holder_of(session)
    if session.kind == Attempt.Kind.ENROLL:
        return challenges.begin_enrollment(
            session.username, origin, holder, consent=consent, replace=template
        )
    assert template
    return challenges.begin_verification(template, origin, holder)


def note(session: HostedSession, attempt: Attempt) -> None:
    """After a refusal the user may try again, within the lock-out and the five minutes."""
    receipt = secrets.token_hex(16) if attempt.accepted else ""
    if _row(session).filter(receipt="").update(attempt=attempt, receipt=receipt):
        session.attempt, session.receipt = attempt, receipt


def cancel(session: HostedSession) -> None:
    challenges.abandon(holder_of(session))
    if session.status == HostedSession.Status.PENDING:
        _row(session).update(cancelled=True)


def way_back(session: HostedSession) -> str:
    return with_query(session.return_url, session=str(session.pk), receipt=session.receipt)


def expire() -> None:
    HostedSession.objects.filter(expires_at__lte=timezone.now() - READABLE_FOR).delete()


def _template(session: HostedSession) -> Template | None:
    """The one to match or to replace."""
    owner = session.key.client.owner
    if session.kind == Attempt.Kind.VERIFY:
        if template := verification.find_template(session.username, owner):
            return template
        raise NotEnrolled
    template = Template.objects.filter(user__in=User.objects.named(session.username, owner)).first()
    if template and not session.replace:
        raise AlreadyEnrolled
    return template


def _readable() -> QuerySet[HostedSession]:
    sessions = HostedSession.objects.select_related("key__client", "attempt")
    deactivated = Q(attempt__user__is_active=False)
    return sessions.filter(expires_at__gt=timezone.now() - READABLE_FOR).exclude(deactivated)


def _row(session: HostedSession) -> QuerySet[HostedSession]:
    return HostedSession.objects.filter(pk=session.pk)
