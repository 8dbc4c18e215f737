from django.db import models
from django.utils import timezone


class Scope(models.TextChoices):
    ENROLL = "enroll"
    VERIFY = "verify"
    SCORES = "scores"
    AUDIT = "audit"
    ERASE = "erase"


class Client(models.Model):
    """An application that calls the API."""

    name = models.SlugField(max_length=64, unique=True, help_text="The audience of its tokens.")
    site_accounts = models.BooleanField(
        default=False,
        help_text="Verifies the people who enrolled in the browser, and has no users of its own.",
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def owner(self) -> "Client | None":
        """The `client` of the users that this client may verify."""
        return None if self.site_accounts else self


class ApiKey(models.Model):
    client = models.ForeignKey(Client, models.CASCADE, related_name="keys")
    prefix = models.CharField(max_length=12, editable=False, help_text="How the key begins.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField(default=list)
    return_urls = models.JSONField("return URLs", default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @property
    def is_valid(self) -> bool:
        expired = self.expires_at is not None and self.expires_at <= timezone.now()
        return self.revoked_at is None and not expired
