import uuid

from django.db import models
from django.utils import timezone

from biometrics import usernames
from biometrics.models.attempts import Attempt
from biometrics.models.clients import ApiKey


class HostedSession(models.Model):
    """A client's request that one of its users take the challenge on our page."""

    class Status(models.TextChoices):
        PENDING = "pending"
        PASSED = "passed"
        CANCELLED = "cancelled"
        EXPIRED = "expired"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Attempt.Kind)
    username = models.CharField(max_length=usernames.MAX_LENGTH)
    replace = models.BooleanField(default=False)
    return_url = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    link_digest = models.CharField(max_length=64, unique=True)
    # Of the cookie that the first browser was given.
    browser_digest = models.CharField(max_length=64, blank=True)

    cancelled = models.BooleanField(default=False)
    # The last that was judged. Nothing follows an accepted one.
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True, related_name="+")
    # Given to the client, and to the browser that passed, so that the client can compare them.
    receipt = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return f"{self.kind} session {self.id}"

    @property
    def status(self) -> Status:
        if self.attempt and self.attempt.accepted:
            return self.Status.PASSED
        if self.cancelled:
            return self.Status.CANCELLED
        return self.Status.PENDING if timezone.now() < self.expires_at else self.Status.EXPIRED
