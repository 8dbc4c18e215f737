"""Single-use codes that stand in for the face."""

import secrets
import textwrap
import unicodedata

from django.db import transaction

from biometrics import lockout
from biometrics.digests import digest
from biometrics.models import Factor, RecoveryCode, User

COUNT = 10
LENGTH = 16  # 80 bits.
# Crockford's base 32, which reads the letters that it leaves out as the digits they resemble.
ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
LOOKALIKES = str.maketrans("oil", "011")


@transaction.atomic
def renew(user: User) -> list[str]:
    """Replace the user's codes. The new ones can't be shown again."""
    codes = ["".join(secrets.choice(ALPHABET) for _ in range(LENGTH)) for _ in range(COUNT)]
    # The row lock puts parallel renewals in order, so that only one set survives.
    User.objects.select_for_update().get(pk=user.pk).recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(
        RecoveryCode(user=user, digest=_digest(user, code)) for code in codes
    )
    return ["-".join(textwrap.wrap(code, 4)) for code in codes]


def spend(user: User, code: str, source: str) -> bool:
    """Use the code up, if it is one. Raises LockedOut."""
    reserved = lockout.reserve(lockout.Counter.of(user, Factor.CODE, source))
    with reserved.given_back_on_error():
        # Of parallel requests with one code, only one deletes the row.
        deleted, _ = user.recovery_codes.filter(digest=_digest(user, code)).delete()
    (reserved.succeed if deleted else reserved.fail)()
    return bool(deleted)


def _digest(user: User, code: str) -> str:
    folded = unicodedata.normalize("NFKC", code).lower().translate(LOOKALIKES)
    return digest(f"{user.pk}/{''.join(filter(str.isalnum, folded))}")
