"""The cookie that says which devices a browser claims to be.

The claim picks the accounts to offer and the counter for failures. Only a signature proves it.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse

from biometrics import devices
from biometrics.models import Device, User

COOKIE = "facegate_devices"
LIFETIME = timedelta(days=400)  # The longest that browsers allow.
MOST_ACCOUNTS = 20
OFFERED_KEY = "offered_key"


def claimed(request: HttpRequest) -> QuerySet[Device]:
    ids = (request.get_signed_cookie(COOKIE, default=None) or "").split()
    return Device.objects.filter(pk__in=ids, user__is_active=True).select_related("user")


def device_of(request: HttpRequest, user: User) -> Device | None:
    return claimed(request).filter(user=user).first()


def offer_key(request: HttpRequest, public_key: bytes) -> None:
    """Hold the key that came with a challenge, or none, until that challenge is passed."""
    request.session[OFFERED_KEY] = public_key.hex()


def settle(request: HttpRequest, user: User) -> Device | None:
    """After a passed challenge: this browser's device, which is a new one if it offered a key."""
    if public_key := bytes.fromhex(request.session.pop(OFFERED_KEY, "")):
        devices.forget(claimed(request).filter(user=user))
        return devices.remember(user, public_key, request.META.get("HTTP_USER_AGENT", ""))
    return device_of(request, user)


def passed(request: HttpRequest, next_url: str, device: Device | None) -> JsonResponse:
    """The answer to a passed challenge, which sets or renews the cookie."""
    if device is None:
        return JsonResponse({"next": next_url})
    response = JsonResponse({"next": next_url, "device": device.pk})
    others = claimed(request).exclude(pk=device.pk)[: MOST_ACCOUNTS - 1]
    response.set_signed_cookie(
        COOKIE,
        " ".join(str(each.pk) for each in (device, *others)),
        max_age=LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
