"""What a user may see of their own data. Scores stay out: they would help to tune an attack."""

from base64 import b64encode
from typing import Any

from django.db.models import F

from antispoof.models import Picture
from biometrics import devices
from biometrics.models import Attempt, Template, User
from biometrics.web import wording


def everything(user: User) -> dict[str, Any]:
    face = Template.objects.filter(user=user).values("embedder", "photos", "created_at")
    return {
        "id": user.pk,
        "username": user.username,
        "created_at": user.created_at,
        "last_sign_in": user.last_login,
        "face": face.first(),
        "consents": list(user.consents.values("purpose", "wording", "given_at")),
        "recovery_codes_left": user.recovery_codes.count(),
        "browsers": list(user.devices.values("name", "created_at", "last_used_at")),
        "applications": list(
            user.authorizations.values("signed_in_at", "methods", name=F("application__name"))
        ),
        "attempts": [describe(attempt) for attempt in user.attempts.select_related("client")],
        "pictures": [
            {"time": picture.created_at, "jpeg_base64": b64encode(picture.unseal()).decode()}
            # Any other may show whoever tried to get in, and is for staff alone.
            for picture in user.pictures.current().filter(identity=Picture.Identity.VOUCHED)
        ],
    }


def describe(attempt: Attempt) -> dict[str, Any]:
    return {
        "time": attempt.created_at,
        "kind": attempt.kind,
        "accepted": attempt.accepted,
        "outcome": wording.outcome(attempt.reason),
        "from": attempt.client.name if attempt.client else devices.describe(attempt.user_agent),
        "address": attempt.address,
        "user_agent": attempt.user_agent,
    }
