from django.db import models
from django.db.models import Q
from django.utils import timezone

from antispoof.models.gates import GateVersion
from antispoof.models.pictures import Label, Picture


class TrainingRun(models.Model):
    """The truth about a run. A message on the broker is only a nudge to look at this row."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNDER_WAY = (State.QUEUED, State.RUNNING)

    created_at = models.DateTimeField("started", default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    started_by = models.CharField(max_length=32)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    sizes = models.JSONField(default=dict, help_text="Pictures by part and label, when frozen.")
    # The same in every row: it gives the constraint below a column to compare.
    slot = models.BooleanField(default=True, editable=False)

    # Each claim raises `claims`, and only the holder of the latest may write.
    claims = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=100, blank=True)
    fraction = models.FloatField(default=0)
    losses = models.JSONField(default=list)

    baseline_version = models.CharField(max_length=64, blank=True)
    candidate = models.ForeignKey(GateVersion, models.SET_NULL, null=True, blank=True)
    figures = models.JSONField(default=dict, help_text="See antispoof.comparison.")
    reports = models.JSONField(default=dict, help_text="HTML that shows no face.")

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["slot"],
                condition=Q(state__in=["queued", "running"]),
                name="one_run_at_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"Training run {self.pk}"

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY


class DatasetEntry(models.Model):
    """A picture in a run's frozen dataset, with the label that it had then."""

    run = models.ForeignKey(TrainingRun, models.CASCADE, related_name="entries")
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="entries")
    label = models.CharField(max_length=8, choices=Label)
    attack = models.CharField(max_length=32, blank=True)
    held_out = models.BooleanField()

    class Meta:
        verbose_name_plural = "dataset entries"

    def __str__(self) -> str:
        return f"{self.label} picture in run {self.run_id}"
