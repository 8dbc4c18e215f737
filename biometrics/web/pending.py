"""A sign-in that has had its first step and awaits the face or a code. It is no login."""

import secrets
import time
from dataclasses import asdict, dataclass, field

from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from biometrics.models import Template, User
from biometrics.web import sessions

KEY = "pending"


@dataclass(frozen=True)
class Pending:
    user_id: str
    # Tied to the password's hash, so that a change or a reset cancels it.
    auth_hash: str
    next_url: str
    face_only: bool
    # Set if no password was given: this device must sign the challenge.
    device_id: str | None
    secret: str = field(default_factory=secrets.token_urlsafe)
    time: float = field(default_factory=time.time)


def begin(request: HttpRequest, user: User, device_id: str | None = None) -> None:
    # A session key that someone planted before the password must be worth nothing after it.
    request.session.cycle_key()
    auth_hash, face_only = user.get_session_auth_hash(), "face" in request.GET
    pending = Pending(str(user.pk), auth_hash, sessions.next_url(request), face_only, device_id)
    request.session[KEY] = asdict(pending)


def read(request: HttpRequest) -> Pending | None:
    """As it was stored. It may have lapsed since."""
    return Pending(**request.session[KEY]) if KEY in request.session else None


def resume(request: HttpRequest) -> tuple[Pending, Template] | None:
    """The pending sign-in, and the template of its user, unless it has lapsed."""
    if (pending := read(request)) is None:
        return None
    templates = Template.objects.select_related("user").filter(user__is_active=True)
    template = templates.filter(user_id=pending.user_id).first()
    if (
        template is None
        or time.time() - pending.time > sessions.RECENT_SECONDS
        or not constant_time_compare(pending.auth_hash, template.user.get_session_auth_hash())
    ):
        return None
    return pending, template


def clear(request: HttpRequest) -> None:
    request.session.pop(KEY, None)
