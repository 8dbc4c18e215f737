from django.db import models
from django.utils import timezone

from biometrics import usernames


class AuditEvent(models.Model):
    """What a member of staff did or looked at. It has no foreign keys, so it outlives both."""

    created_at = models.DateTimeField("time", default=timezone.now, db_index=True)
    actor = models.CharField(max_length=usernames.MAX_LENGTH)
    address = models.GenericIPAddressField(null=True, blank=True)
    action = models.CharField(max_length=32)
    # An id and never a name, so that an erasure leaves nothing of its user here.
    subject = models.CharField(max_length=100, blank=True, db_index=True)
    detail = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.action} at {self.created_at:%Y-%m-%d %H:%M:%S}"
