"""Verify a face: find the template, reserve a try, judge, then settle and log as one."""

from collections.abc import Sequence

from django.db import transaction

from biometrics import attempts, engine, journal, judging, lockout, usernames
from biometrics.attempts import Origin
from biometrics.decisions import Decision
from biometrics.models import Attempt, Client, Factor, Template, User
from biometrics.prepared import Select, Slot
from biometrics.reasons import FAILURES, Reason
from ml.timings import Timings

VERIFY = Attempt.Kind.VERIFY

_active = Template.objects.filter(user__is_active=True)
_named = _active.filter(user__username=Slot(User, "username"))
_OF_CLIENT = Select(_named.filter(user__client=Slot(User, "client")), related="user")
_OF_SITE = Select(_named.filter(user__client=None), related="user")
# The row lock makes an erasure wait for this attempt, so that it can't miss it.
_LOCKED = Select(_active.select_for_update(of=("self",)).filter(user=Slot(Template, "user")))


@journal.reused()
def verify(username: str, files: Sequence[bytes], origin: Origin) -> Attempt:
    """Return the logged attempt. Raises LockedOut, BadImage or Overloaded."""
    timings = Timings()
    template = find_template(username, origin.owner)
    if template is None:
        # A broken file gets the same answer whoever it is sent for.
        with engine.inference_slot():
            judging.decode_all(files, timings)
        user = User.objects.named(username, origin.owner).first()
        decision = Decision(Reason.NOT_ENROLLED)
        return attempts.record(VERIFY, decision, username, user, origin, timings.milliseconds)

    reserved = reserve_try(template.user, origin)
    with reserved.given_back_on_error():
        with engine.inference_slot():
            decision = judging.compare(template, judging.decode_all(files, timings), timings)
        return conclude(template, decision, reserved, origin, timings)


def find_template(username: str, owner: Client | None) -> Template | None:
    """The template of an active user, with the user loaded."""
    name = usernames.normalize(username)
    return _OF_CLIENT.one(username=name, client=owner.pk) if owner else _OF_SITE.one(username=name)


def reserve_try(
    user: User, origin: Origin, *, lifetime: float = 60, patience: float = 10
) -> lockout.Try:
    """Reserve a face try, or log the refusal and raise LockedOut."""
    counter = lockout.Counter.of(user, Factor.FACE, origin.source)
    try:
        return lockout.reserve(counter, lifetime=lifetime, patience=patience)
    except lockout.LockedOut:
        attempts.record(VERIFY, Decision(Reason.LOCKED_OUT), user.username, user, origin, {})
        raise


def conclude(
    template: Template, decision: Decision, reserved: lockout.Try, origin: Origin, timings: Timings
) -> Attempt:
    """Settle the try and log the attempt in one commit. Act on the attempt, not the decision."""
    user: User | None = template.user
    username = template.user.username
    with transaction.atomic():
        # The user may have been erased or deactivated during the inference.
        if not _still_enrolled(template.user):
            decision = Decision(Reason.NOT_ENROLLED)
            user = User.objects.filter(pk=template.user_id).first()
        if decision.accepted:
            reserved.succeed()
        elif decision.reason in FAILURES:
            reserved.fail()
        else:
            reserved.give_back()
        return attempts.record(VERIFY, decision, username, user, origin, timings.milliseconds)


def _still_enrolled(user: User) -> bool:
    # A query that waited for a replaced row can't see its successor, but the next one does.
    return bool(_LOCKED.one(user=user.pk) or _LOCKED.one(user=user.pk))
