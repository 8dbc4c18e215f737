from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _


class Reason(models.TextChoices):
    MATCH = "match", _("Match")
    NO_MATCH = "no_match", _("No match")
    SPOOF = "spoof", _("Spoof")
    NO_FACE = "no_face", _("No face")
    MULTIPLE_FACES = "multiple_faces", _("Several faces")
    LOW_QUALITY = "low_quality", _("Low quality")
    NOT_ENROLLED = "not_enrolled", _("Not enrolled")
    LOCKED_OUT = "locked_out", _("Locked out")
    ENROLLED = "enrolled", _("Enrolled")
    DIFFERENT_PEOPLE = "different_people", _("Different people")
    # The rest end only challenges.
    WRONG_TURN = "wrong_turn", _("Wrong turn")
    NO_TURN = "no_turn", _("No turn")
    FLAT_MOTION = "flat_motion", _("Flat motion")
    FACE_CHANGED = "face_changed", _("Face changed")
    BAD_SIGNATURE = "bad_signature", _("Wrong browser key")
    ABANDONED = "abandoned", _("Not finished")


ACCEPTED = frozenset({Reason.MATCH, Reason.ENROLLED})
# What counts towards a lock-out. A poor picture is no guess, so its try is given back.
FAILURES = frozenset(
    {
        Reason.NO_MATCH,
        Reason.SPOOF,
        Reason.WRONG_TURN,
        Reason.NO_TURN,
        Reason.FLAT_MOTION,
        Reason.FACE_CHANGED,
    }
)


def reason_choices() -> list[tuple[str, Any]]:
    """A callable, so that a new reason needs no migration."""
    return Reason.choices
