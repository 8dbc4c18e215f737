import secrets
import time
import uuid

from django.db import models
from django.utils import timezone

from biometrics import usernames
from biometrics.models.clients import Client
from biometrics.models.users import User
from biometrics.reasons import reason_choices


def time_ordered_id() -> uuid.UUID:
    """A version 7 UUID (RFC 9562), so that inserts stay at the end of the index."""
    milliseconds = time.time_ns() // 1_000_000
    random = secrets.randbits(12) << 64 | secrets.randbits(62)
    return uuid.UUID(int=milliseconds << 80 | 7 << 76 | 2 << 62 | random)


class Attempt(models.Model):
    class Kind(models.TextChoices):
        ENROLL = "enroll"
        VERIFY = "verify"

    id = models.UUIDField(primary_key=True, default=time_ordered_id, editable=False)
    created_at = models.DateTimeField("time", default=timezone.now)
    kind = models.CharField(max_length=16, choices=Kind)
    accepted = models.BooleanField()
    reason = models.CharField(max_length=32, choices=reason_choices)
    advice = models.CharField(max_length=200, blank=True)

    username = models.CharField(max_length=usernames.MAX_LENGTH, blank=True)
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="attempts", db_index=False
    )
    client = models.ForeignKey(
        Client, models.PROTECT, null=True, blank=True, related_name="attempts", db_index=False
    )
    source = models.CharField(max_length=100)
    address = models.GenericIPAddressField(null=True, blank=True)
    user_agent = models.CharField(max_length=256, blank=True)

    spoof_score = models.FloatField(null=True, blank=True)
    spoof_threshold = models.FloatField(null=True, blank=True)
    model_version = models.CharField("gate version", max_length=64, blank=True)
    distance = models.FloatField(null=True, blank=True)
    distance_threshold = models.FloatField(null=True, blank=True)
    embedder_version = models.CharField(max_length=64, blank=True)

    timings = models.JSONField("milliseconds by stage", default=dict)
    duration = models.FloatField("milliseconds", default=0)

    class Meta:
        ordering = ["-created_at"]
        # Every list is newest first, so each filter's index ends in the time.
        indexes = [
            models.Index(fields=["created_at"], name="attempts_by_time"),
            models.Index(fields=["client", "created_at"], name="attempts_by_client"),
            models.Index(fields=["user", "created_at"], name="attempts_by_user"),
            # With the client, or SQLite would look for a name among all of that client's attempts.
            models.Index(fields=["username", "client", "created_at"], name="attempts_by_username"),
            models.Index(fields=["reason", "created_at"], name="attempts_by_reason"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} at {self.created_at:%Y-%m-%d %H:%M:%S}: {self.reason}"
