from django.db import models
from django.utils import timezone

from biometrics import encryption
from biometrics.models.users import User


class Template(models.Model):
    """A user's enrolled face. Enrolling again makes a new row; none is ever changed in meaning."""

    user = models.OneToOneField(User, models.CASCADE, related_name="template")
    embedder = models.CharField(max_length=32, db_index=True)
    embedder_version = models.CharField(max_length=64)
    ciphertext = models.BinaryField()
    photos = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"{self.embedder} template of {self.user_id}"

    def seal(self, template: bytes) -> None:
        self.ciphertext = encryption.encrypt(template, self._context())

    def unseal(self) -> bytes:
        return encryption.decrypt(bytes(self.ciphertext), self._context())

    def _context(self) -> str:
        # Whoever can write to the database still can't move their own face to another user.
        return f"template/{self.user_id}/{self.embedder}"


class Consent(models.Model):
    class Purpose(models.TextChoices):
        FACE = "face", "Store a face template"
        KEEP_IMAGES = "keep_images", "Keep pictures for review and training"

    user = models.ForeignKey(User, models.CASCADE, related_name="consents")
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.FACE)
    wording = models.TextField()
    given_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"{self.get_purpose_display()}, {self.given_at:%Y-%m-%d}"
