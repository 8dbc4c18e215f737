"""What a challenge says to the user, and the consents. No message holds a score."""

import math

from django.conf import settings
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from biometrics.lockout import LockedOut
from biometrics.reasons import Reason
from ml.liveness.guidance import Guidance

GUIDANCE = {
    Guidance.SHOW_FACE: _("Put your face in the oval"),
    Guidance.ONE_PERSON: _("One person at a time"),
    Guidance.MOVE_CLOSER: _("Move closer"),
    Guidance.MOVE_BACK: _("Move back a little"),
    Guidance.CENTRE_FACE: _("Move to the middle of the oval"),
    Guidance.MORE_LIGHT: _("Find more light"),
    Guidance.SHARPER: _("The picture is blurred. Hold still"),
    Guidance.COLOUR_CAMERA: _("Choose a colour camera"),
    Guidance.LOOK_AT_CAMERA: _("Look at the camera"),
    Guidance.HOLD_STILL: _("Hold still"),
    Guidance.TURN_LEFT: _("Turn your head left"),
    Guidance.TURN_RIGHT: _("Turn your head right"),
    Guidance.TURN_LESS: _("Not so far"),
    Guidance.DONE: _("Done"),
}

# These say nothing about the gate or about whose face it was. All others share one message.
MOVEMENT = {
    Reason.WRONG_TURN: _("That turn was not the one asked for. Wait for each arrow, then turn."),
    Reason.NO_TURN: _("We didn't see you turn. Turn your head further, the way the arrow points."),
    Reason.FLAT_MOTION: _(
        "We couldn't follow your turn. Keep the camera still and turn your head."
    ),
}
REFUSED = _("We couldn't confirm that this is you. Face the camera in even light and try again.")

ERRORS = {
    "expired": _("That took too long. Try again."),
    "out_of_turn": _("The check lost its place. Try again."),
    "bad_signature": _("This browser's key was not accepted. Sign in with your password."),
    "bad_frame": _("The camera's picture could not be read. Try again, or choose another camera."),
    "already_enrolled": _("A face is already enrolled for this account."),
    "overloaded": _("The server is busy. Try again in a moment."),
}

FACE_CONSENT = _(
    "I agree that this site may make a face template from my camera's pictures, and keep it to "
    "check that it is me, until my face or my account is deleted."
)


def pictures_consent() -> str:
    return gettext(
        "The operator of this site may keep pictures of my attempts, to review them and to train "
        "its check for fakes. A picture is deleted after %(days)g days (%(refused)g if the attempt "
        "was refused), unless it is chosen for training. I can withdraw this at any time, which "
        "deletes them all."
    ) % {"days": settings.FACEGATE_PICTURE_DAYS, "refused": settings.FACEGATE_REFUSED_PICTURE_DAYS}


def refusal(reason: str) -> str:
    return str(MOVEMENT.get(Reason(reason), REFUSED))


def outcome(reason: str) -> str:
    """For the user's own history, which must not tell a fake from a stranger either."""
    if reason in (Reason.SPOOF, Reason.NO_MATCH, Reason.FACE_CHANGED):
        return gettext("Not recognised")
    return str(Reason(reason).label)


def locked_out(error: LockedOut) -> str:
    if (seconds := error.retry_after) is None:
        return gettext("Face sign-in is off here after too many failures. Use a recovery code.")
    if seconds < 90:
        wait = ngettext("%d second", "%d seconds", seconds) % seconds
    else:
        minutes = math.ceil(seconds / 60)
        wait = ngettext("%d minute", "%d minutes", minutes) % minutes
    return gettext("Too many failed tries. Try again in %(wait)s.") % {"wait": wait}
