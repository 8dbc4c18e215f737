"""Check, change and reset the passwords of site accounts."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from biometrics import devices, lockout
from biometrics.models import Factor, User


def check(username: str, password: str, source: str) -> User | None:
    """The active user with this password. Raises LockedOut.

    A name that nobody has takes as long, and backs off in the same way, as one that exists.
    """
    user = User.objects.named(username).filter(is_active=True).first()
    reserved = lockout.reserve(lockout.Counter.of(user or username, Factor.PASSWORD, source))
    with reserved.given_back_on_error():
        if user is None:
            make_password(password)
        elif user.check_password(password):
            reserved.succeed()
            return user
    reserved.fail()
    return None


def change(user: User, password: str) -> bool:
    """Sessions are tied to the stored hash, so all of them end unless the caller renews its own.

    False if the password was replaced since `user` was read: an intruder must not undo a reset.
    """
    as_read = User.objects.filter(pk=user.pk, password=user.password)
    user.set_password(password)
    with transaction.atomic():
        if changed := as_read.update(password=user.password):
            user.reset_links.all().delete()
    return bool(changed)


@transaction.atomic
def reset(user: User, password: str) -> None:
    """Replace it, and forget all browsers. The face stays, and is still needed to sign in."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.reset_links.all().delete()
    devices.forget(user.devices.all())
    user.challenges.all().delete()
    lockout.reset(user, Factor.PASSWORD)
