from django.db import models
from django.utils import timezone


class Factor(models.TextChoices):
    FACE = "face"
    PASSWORD = "password"
    CODE = "code"


class Lockout(models.Model):
    """The failures of one subject, with one factor, from one source. See biometrics.lockout."""

    subject = models.CharField(max_length=300)
    factor = models.CharField(max_length=16, choices=Factor)
    source = models.CharField(max_length=100)
    failures = models.PositiveIntegerField("failures in a row", default=0)
    total_failures = models.PositiveIntegerField(default=0)
    locked_until = models.DateTimeField(null=True, blank=True)
    disabled = models.BooleanField(default=False)
    # Try id -> [its deadline as a timestamp, total_failures when it was reserved]
    open_tries = models.JSONField(default=dict)
    revision = models.PositiveBigIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["subject", "factor", "source"], name="one_lockout"),
        ]

    def __str__(self) -> str:
        return f"{self.factor} of {self.subject} from {self.source}"
