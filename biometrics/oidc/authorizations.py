"""Give an application a code for a sign-in, and end all that came of it when the sign-in ends."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from oauth2_provider.models import Grant, clear_expired
from oauth2_provider.settings import oauth2_settings

from biometrics.digests import digest
from biometrics.models import User
from biometrics.oidc.models import Application, Authorization
from biometrics.web import sessions

if TYPE_CHECKING:
    # Every command loads this module, for its signals, and needs no JWT library.
    from biometrics.oidc.demands import Demand

# Names a browser's session to applications. The session's own key is secret, and changes.
SID = "oidc_sid"


@transaction.atomic
def issue_code(request: HttpRequest, user: User, application: Application, demand: "Demand") -> str:
    code, now, sign_in = secrets.token_urlsafe(32), timezone.now(), sessions.current(request)
    Grant.objects.create(
        application=application.toolkit,
        user=user,
        code=code,
        expires=now + timedelta(seconds=oauth2_settings.AUTHORIZATION_CODE_EXPIRE_SECONDS),
        redirect_uri=demand.redirect_uri,
        scope=demand.scope,
        nonce=demand.nonce,
        code_challenge=demand.code_challenge,
        code_challenge_method="S256",
    )
    application.authorizations.create(
        user=user,
        code_digest=digest(code),
        expires_at=now + timedelta(seconds=oauth2_settings.REFRESH_TOKEN_EXPIRE_SECONDS),
        methods=sign_in.methods,
        signed_in_at=datetime.fromtimestamp(sign_in.time, UTC),
        sid=request.session[SID],
        password_digest=digest(user.password),
        template_id=sign_in.template_id,
        device_id=sign_in.device_id,
    )
    return code


def holds(authorization: Authorization) -> bool:
    """Asked at every use, so that no change to an account can race with issuing a token."""
    user = authorization.user
    return (
        authorization.expires_at > timezone.now()
        and user.is_active
        and user.client_id is None
        and authorization.password_digest == digest(user.password)
        and authorization.template_id == sessions.template_id_of(user)
        and (
            sessions.Method.FACE in authorization.methods
            or not authorization.application.needs_face
        )
    )


def name_session(request: HttpRequest, **signal: Any) -> None:
    """At sign-in, not at the first code: two applications may ask for theirs at once."""
    request.session.setdefault(SID, secrets.token_hex(16))


def end_with_session(request: HttpRequest, **signal: Any) -> None:
    if sid := request.session.get(SID):
        Authorization.objects.filter(sid=sid).delete()


def end_if_deactivated(instance: User, **signal: Any) -> None:
    """So that activating the user again revives no token."""
    if not instance.is_active:
        instance.authorizations.all().delete()


def expire() -> None:
    Authorization.objects.filter(expires_at__lte=timezone.now()).delete()
    clear_expired()
