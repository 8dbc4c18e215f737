"""Remembered browsers: their keys (ECDSA on P-256, as WebCrypto writes them) and their names."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from django.db import transaction
from django.db.models import QuerySet

from biometrics.models import Device, Lockout, User

# All browsers that are not remembered count their failures together.
UNKNOWN_BROWSER = "browser"
# Each list has the more particular names first, since a user agent claims several.
BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Mac OS": "macOS",
    "Linux": "Linux",
}


def source_of(device: Device | None) -> str:
    return device.source if device else UNKNOWN_BROWSER


def load_key(point: bytes) -> ec.EllipticCurvePublicKey:
    """Raises ValueError unless the bytes are a point on the curve."""
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def signed(public_key: bytes, message: bytes, signature: bytes) -> bool:
    der = encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
    try:
        load_key(public_key).verify(der, message, ec.ECDSA(SHA256()))
    except InvalidSignature:
        return False
    return True


def remember(user: User, public_key: bytes, user_agent: str) -> Device:
    return user.devices.create(public_key=public_key, name=describe(user_agent))


@transaction.atomic
def forget(devices: QuerySet[Device]) -> None:
    """Their challenges go with them, and their sessions end at the next request."""
    for device in devices:
        Lockout.objects.filter(subject=str(device.user_id), source=device.source).delete()
        device.delete()


def describe(user_agent: str) -> str:
    """Such as "Firefox, Linux". Empty if neither is recognised."""
    names = (
        next((name for mark, name in table.items() if mark in user_agent), "")
        for table in (BROWSERS, SYSTEMS)
    )
    return ", ".join(filter(None, names))
