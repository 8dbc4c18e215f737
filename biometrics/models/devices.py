import uuid

from django.db import models
from django.utils import timezone

from biometrics.models.users import User


class Device(models.Model):
    """A remembered browser. It holds the private half of `public_key` and can't export it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    public_key = models.BinaryField()
    name = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-last_used_at"]

    def __str__(self) -> str:
        return self.name or str(self.id)

    @property
    def source(self) -> str:
        return f"device:{self.id}"
