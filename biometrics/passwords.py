"""Check, change and reset the passwords of site accounts."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.dispatch import Signal

from biometrics import devices, lockout
from biometrics.models import Factor, User

# Sent with `user`, inside the reset's transaction, for whatever else must be revoked.
was_reset = Signal()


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


@transaction.atomic
def change(user: User, password: str) -> None:
    """Sessions are tied to the stored hash, so all of them end unless the caller renews its own."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.reset_links.all().delete()


@transaction.atomic
def reset(user: User, password: str) -> None:
    """Change it, and forget all browsers. The face stays, and is still needed to sign in."""
    change(user, password)
    devices.forget(user.devices.all())
    user.challenges.all().delete()
    lockout.reset(user, Factor.PASSWORD)
    was_reset.send(sender=User, user=user)
