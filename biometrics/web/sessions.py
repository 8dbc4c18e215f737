"""How and when a session was signed in. Every sign-in goes through `start`."""

import time
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from urllib.parse import urlencode

from django.contrib import auth
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from biometrics.models import Device, Template, User

KEY = "sign_in"
RECENT_SECONDS = 10 * 60


class Method(StrEnum):
    """The values are those of an `amr` claim (RFC 8176)."""

    PASSWORD = "pwd"
    FACE = "face"
    CODE = "otp"
    DEVICE = "swk"


@dataclass(frozen=True)
class SignIn:
    methods: tuple[str, ...] = ()
    time: float = 0
    # The face that the session proved, stood in for with a code, or enrolled.
    template_id: int | None = None
    device_id: str | None = None

    def recently(self, *methods: Method) -> bool:
        return time.time() - self.time < RECENT_SECONDS and set(methods) <= set(self.methods)


def start(
    request: HttpRequest,
    user: User,
    methods: tuple[str, ...],
    template_id: int | None = None,
    device: Device | None = None,
) -> None:
    """Sign in, or sign in afresh. Only what has just been proved is recorded."""
    if request.user.is_authenticated:
        # Django keeps the key when the user stays the same; a stolen copy must not gain from this.
        request.session.cycle_key()
    auth.login(request, user)
    if device:
        Device.objects.filter(pk=device.pk).update(last_used_at=timezone.now())
    sign_in = SignIn(methods, time.time(), template_id, str(device.pk) if device else None)
    request.session[KEY] = asdict(sign_in)


def current(request: HttpRequest) -> SignIn:
    stored = SignIn(**request.session.get(KEY, {}))
    return replace(stored, methods=tuple(stored.methods))


def note_enrollment(request: HttpRequest, template_id: int | None, device: Device | None) -> None:
    """Let this session, alone, outlive the enrollment. Enrolling proves nobody's identity."""
    request.session.cycle_key()
    device_id = str(device.pk) if device else None
    request.session[KEY] = asdict(current(request)) | {
        "template_id": template_id,
        "device_id": device_id,
    }


def leave_device(request: HttpRequest) -> None:
    """Let this session outlive its browser's being forgotten."""
    request.session[KEY] = asdict(current(request)) | {"device_id": None}


def still_holds(request: HttpRequest, user: User) -> bool:
    """False once a face is enrolled that the session never met, or its browser is revoked."""
    sign_in = current(request)
    if sign_in.device_id and not user.devices.filter(pk=sign_in.device_id).exists():
        return False
    return template_id_of(user) in (None, sign_in.template_id)


def is_confirmed(request: HttpRequest, user: User) -> bool:
    """Whether the password was just given, together with the face or a code if one is enrolled."""
    sign_in = current(request)
    second = {Method.FACE, Method.CODE} & set(sign_in.methods)
    return sign_in.recently(Method.PASSWORD) and (bool(second) or template_id_of(user) is None)


def template_id_of(user: User) -> int | None:
    return Template.objects.filter(user=user).values_list("pk", flat=True).first()


def sign_in_url(next_url: str, *, face: bool = False) -> str:
    """The sign-in page, which asks even someone who is signed in, and then goes to `next_url`.

    `face` leaves out the other ways in. It is only a query parameter: whoever demands a face or
    a fresh sign-in must check `current` afterwards.
    """
    return url_with_next("web:sign-in", next_url) + ("&face=1" if face else "")


def url_with_next(name: str, next_url: str) -> str:
    return f"{reverse(name)}?{urlencode({'next': next_url})}"


def next_url(request: HttpRequest) -> str:
    """Where to go afterwards: never another site."""
    wanted = request.GET.get("next", "")
    safe = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if safe else reverse("web:account")
