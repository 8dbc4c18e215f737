import uuid

from django.db import models

from biometrics import encryption, usernames
from biometrics.models.attempts import Attempt
from biometrics.models.clients import Client
from biometrics.models.devices import Device
from biometrics.models.faces import Template
from biometrics.models.users import User


class Challenge(models.Model):
    """A head-turn challenge in progress. The row goes when it ends, or with what it points to."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=16, choices=Attempt.Kind)
    holder = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    username = models.CharField(max_length=usernames.MAX_LENGTH)
    # Empty while a client's new user enrolls.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="challenges")
    # The one to match or, in an enrollment, to replace.
    template = models.ForeignKey(Template, models.CASCADE, null=True, related_name="+")
    # The browser that must sign every frame, and a copy of its key, which saves a query a frame.
    device = models.ForeignKey(Device, models.CASCADE, null=True, related_name="+")
    public_key = models.BinaryField(default=b"")
    embedder = models.CharField(max_length=32)
    consent = models.TextField(blank=True)

    source = models.CharField(max_length=100)
    client = models.ForeignKey(Client, models.CASCADE, null=True, related_name="+")
    address = models.GenericIPAddressField(null=True, blank=True)
    user_agent = models.CharField(max_length=256, blank=True)

    frames = models.PositiveIntegerField(default=0)
    try_id = models.CharField(max_length=16, blank=True)
    timings = models.JSONField(default=dict)
    ciphertext = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.kind} challenge {self.id}"

    def seal(self, state: bytes) -> None:
        self.ciphertext = encryption.encrypt(state, f"challenge/{self.id}")

    def unseal(self) -> bytes:
        return encryption.decrypt(bytes(self.ciphertext), f"challenge/{self.id}")
