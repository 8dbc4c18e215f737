from django.db import models
from django.db.models import Q
from django.utils import timezone


class GateVersion(models.Model):
    """A gate that this site trained. Its files are in the database, which every host reaches."""

    version = models.CharField(max_length=64, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.version


class GateFile(models.Model):
    gate = models.ForeignKey(GateVersion, models.CASCADE, related_name="files")
    name = models.CharField(max_length=100)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.gate_id}/{self.name}"


class Promotion(models.Model):
    """The newest one that was not rolled back names the active gate; with none, the shipped one."""

    gate = models.ForeignKey(GateVersion, models.PROTECT, related_name="promotions")
    replaces = models.CharField(max_length=64)
    created_at = models.DateTimeField("promoted", default=timezone.now)
    rolled_back_at = models.DateTimeField("rolled back", null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["replaces"], condition=Q(rolled_back_at=None), name="one_successor"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.gate_id} in place of {self.replaces}"
