"""Back-off after failures, for any factor (NIST SP 800-63B, 3.2.3).

A try is reserved before the work and settled after it. Open tries count against the limit, so
parallel guesses gain nothing, and one that is never settled becomes a failure at its deadline.
Each change is one UPDATE that is conditional on the revision that was read.
"""

import copy
import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self

from django.db import DatabaseError
from django.db.models import F, QuerySet
from django.utils import timezone

from biometrics import usernames
from biometrics.digests import digest
from biometrics.models import Factor, Lockout, User
from biometrics.prepared import Select, Update, slots

FREE_FAILURES = 5
FIRST_WAIT = 30
LONGEST_WAIT = 15 * 60
DISABLE_FACE_AFTER = 50
# Resting this long earns fewer guesses than carrying on would.
FORGET_PASSWORDS_AFTER = timedelta(days=1)
POLL_SECONDS = 0.03
STATE = ("failures", "total_failures", "locked_until", "disabled", "open_tries", "changed_at")

_ROW = Select(Lockout.objects.filter(**slots(Lockout, "subject", "factor", "source")))
_STORE = Update(
    Lockout.objects.filter(**slots(Lockout, "id", "revision")), STATE, revision=F("revision") + 1
)


class LockedOut(Exception):
    """No try is allowed for `retry_after` seconds or, if that is None, until an admin's reset."""

    def __init__(self, retry_after: int | None) -> None:
        super().__init__(retry_after)
        self.retry_after = retry_after


class TriesInFlight(LockedOut):
    """Every try that is left is held by a request that has not finished."""


@dataclass(frozen=True)
class Counter:
    """Whose failures are counted, with which factor, and from where."""

    subject: str
    factor: str
    source: str

    @classmethod
    def of(cls, who: User | str, factor: Factor, source: str) -> Self:
        """Pass a username in place of a user to slow guesses at an account that does not exist."""
        return cls(subject_of(who), factor, source)


@dataclass(frozen=True)
class Try:
    """A reserved try. `Try(counter, id)` resumes it in any process. Only one settling counts."""

    counter: Counter
    id: str
    last_seen: Lockout | None = field(default=None, repr=False, compare=False)

    def succeed(self) -> None:
        self._settle(_forgive)

    def fail(self) -> None:
        self._settle(lambda row, _: _count_failure(row, timezone.now()))

    def give_back(self) -> None:
        self._settle(lambda row, _: None)

    @contextmanager
    def given_back_on_error(self) -> Iterator[None]:
        """Bad input and faults tell the caller nothing about the secret, so they cost no try."""
        try:
            yield
        except Exception:
            with suppress(DatabaseError):
                self.give_back()
            raise

    def _settle(self, outcome: Callable[[Lockout, int], None]) -> None:
        row = copy.copy(self.last_seen) or _ROW.one(**vars(self.counter))
        while row and self.id in row.open_tries:
            row.open_tries = dict(row.open_tries)
            _, total_at_start = row.open_tries.pop(self.id)
            outcome(row, total_at_start)
            if _store(row):
                return
            row = Lockout.objects.filter(pk=row.pk).first()


def subject_of(who: User | str) -> str:
    # A name that nobody has may be a password, typed into the wrong field.
    return str(who.pk) if isinstance(who, User) else f"name:{digest(usernames.normalize(who))}"


def reserve(counter: Counter, *, lifetime: float = 60, patience: float = 10) -> Try:
    """Reserve a try for `lifetime` seconds, or raise LockedOut. Call outside a transaction.

    While open tries hold all that are left, wait up to `patience` seconds for their outcome:
    parallel requests then get the answers that they would get one by one.
    """
    give_up_at = time.monotonic() + patience
    while True:
        row = _ROW.one(**vars(counter)) or Lockout.objects.get_or_create(**vars(counter))[0]
        now = timezone.now()
        if _fail_abandoned(row, now):
            _store(row)
        elif row.disabled:
            raise LockedOut(None)
        elif row.locked_until and row.locked_until > now:
            raise LockedOut(math.ceil((row.locked_until - now).total_seconds()))
        elif len(row.open_tries) < max(FREE_FAILURES - row.failures, 1):
            try_id = secrets.token_hex(8)
            row.open_tries[try_id] = [now.timestamp() + lifetime, row.total_failures]
            if _store(row):
                return Try(counter, try_id, row)
        elif time.monotonic() < give_up_at:
            time.sleep(POLL_SECONDS)
        else:
            first_deadline = min(deadline for deadline, _ in row.open_tries.values())
            raise TriesInFlight(math.ceil(first_deadline - now.timestamp()))


def reset(who: User | str, factor: Factor | None = None) -> None:
    """Forget failures from every source: an admin's unlock."""
    rows = Lockout.objects.filter(subject=subject_of(who))
    (rows.filter(factor=factor) if factor else rows).delete()


def idle() -> QuerySet[Lockout]:
    """The counts to delete. Real names' go too, or a count's end would mark a name as unknown."""
    since = timezone.now() - FORGET_PASSWORDS_AFTER
    return Lockout.objects.filter(factor=Factor.PASSWORD, changed_at__lte=since)


def wait_after(failures: int) -> int:
    """Seconds until the next try."""
    if failures < FREE_FAILURES:
        return 0
    return min(FIRST_WAIT << min(failures - FREE_FAILURES, 16), LONGEST_WAIT)


def _count_failure(row: Lockout, when: datetime) -> None:
    row.failures += 1
    row.total_failures += 1
    if wait := wait_after(row.failures):
        row.locked_until = when + timedelta(seconds=wait)
    # Only the face: a password or a code is the way back in, which a stranger must not close.
    row.disabled = row.factor == Factor.FACE and row.failures >= DISABLE_FACE_AFTER


def _forgive(row: Lockout, total_at_start: int) -> None:
    # Failures made while this try was open may be someone else's, so they stay.
    row.failures = min(row.failures, row.total_failures - total_at_start)
    row.locked_until = None


def _fail_abandoned(row: Lockout, now: datetime) -> bool:
    overdue = sorted((due, id) for id, (due, _) in row.open_tries.items() if due <= now.timestamp())
    for deadline, try_id in overdue:
        del row.open_tries[try_id]
        _count_failure(row, datetime.fromtimestamp(deadline, UTC))
    return bool(overdue)


def _store(row: Lockout) -> bool:
    """Write the row unless someone else has since it was read."""
    row.changed_at = timezone.now()
    stored = _STORE.run(**vars(row))
    row.revision += 1
    return bool(stored)
