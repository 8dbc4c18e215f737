import uuid
from importlib import import_module
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Label(models.TextChoices):
    LIVE = "live"
    SPOOF = "spoof"


class Attack(models.TextChoices):
    PRINT = "print"
    SCREEN = "screen"
    MASK = "mask"
    OTHER = "other"


class PictureManager(models.Manager["Picture"]):
    def get_queryset(self) -> models.QuerySet["Picture"]:
        return super().get_queryset().defer("ciphertext")

    def current(self) -> models.QuerySet["Picture"]:
        """A picture is out of reach from the moment it expires, whenever it is deleted."""
        return self.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))

    def labelled(self) -> models.QuerySet["Picture"]:
        return self.filter(label__in=Label.values)


class Picture(models.Model):
    """A face and its surroundings, encrypted. Once labelled, it is part of the site's dataset."""

    class Source(models.TextChoices):
        ATTEMPT = "attempt"
        RECORDING = "recording"
        IMPORT = "import"

    class Identity(models.TextChoices):
        VOUCHED = "vouched", "Matched, or vouched for by an admin"
        UNCHECKED = "unchecked", "Not compared"
        STRANGER = "stranger", "Did not match"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField("time", default=timezone.now, db_index=True)
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True)
    source = models.CharField(max_length=16, choices=Source)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="pictures"
    )
    identity = models.CharField(max_length=16, choices=Identity, default=Identity.VOUCHED)
    # No foreign key: a labelled picture outlives its attempt.
    attempt_id = models.UUIDField(null=True, blank=True, unique=True)
    group = models.CharField("person or recording", max_length=200)
    digest = models.CharField(max_length=64, db_index=True)

    spoof_score = models.FloatField(null=True, blank=True)
    margin = models.FloatField(default=0, help_text="How far the score lay from the threshold.")
    label = models.CharField(max_length=8, choices=Label, blank=True)
    attack = models.CharField(max_length=32, blank=True)
    labelled_at = models.DateTimeField(null=True, blank=True)
    skips = models.PositiveIntegerField(default=0)

    # Last, so that SQLite reads the other columns without walking its pages.
    ciphertext = models.BinaryField()

    objects: ClassVar[PictureManager] = PictureManager()

    class Meta:
        base_manager_name = "objects"
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["label", "skips", "margin", "identity"], name="review_queue"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(label="")
                | Q(identity="vouched")
                | Q(identity="unchecked", label="spoof"),
                name="no_stranger_in_the_dataset",
            ),
        ]

    def __str__(self) -> str:
        return f"Picture of {self.created_at:%Y-%m-%d %H:%M:%S}"

    def seal(self, jpeg: bytes) -> None:
        self.ciphertext = import_module(settings.PICTURE_CIPHER).encrypt(jpeg, self._context())

    def unseal(self) -> bytes:
        cipher = import_module(settings.PICTURE_CIPHER)
        return cipher.decrypt(bytes(self.ciphertext), self._context())

    def _context(self) -> str:
        return f"picture/{self.pk}/{self.owner_id}"
