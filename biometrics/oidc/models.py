import re
import secrets
import uuid

from django.db import models
from oauth2_provider.models import Application as ToolkitApplication

from biometrics.digests import digest
from biometrics.models import Device, Template, User

LOOPBACK_PORT = re.compile(r"^(http://(?:127\.0\.0\.1|\[::1\])):[0-9]{1,5}(?=/)")


class Application(ToolkitApplication):
    """A client of OpenID Connect. It signs in the site's accounts, and holds no API key."""

    toolkit: models.OneToOneField = models.OneToOneField(
        ToolkitApplication, models.CASCADE, parent_link=True, primary_key=True, related_name="+"
    )
    needs_face: models.BooleanField = models.BooleanField(
        "always demand a face",
        default=False,
        help_text="Neither a password alone nor a recovery code will sign a user in to it.",
    )

    def clean(self) -> None:
        """The toolkit's rules are for grants that we lack. `ApplicationForm` has ours."""

    @property
    def is_public(self) -> bool:
        return self.client_type == self.CLIENT_PUBLIC

    def renew_secret(self) -> str:
        """Return a new secret, of which only the digest is kept. The caller saves."""
        secret = secrets.token_hex(32)
        self.client_secret, self.hash_client_secret = digest(secret), False
        return secret

    def may_return_to(self, uri: str) -> bool:
        # A desktop app listens on whichever port is free (RFC 8252, 7.3).
        portless = LOOPBACK_PORT.sub(r"\1", uri) if self.is_public else uri
        return not {uri, portless}.isdisjoint(self.redirect_uris.split())


class Authorization(models.Model):
    """The sign-in behind one code, and behind every token that descends from that code.

    Its id is their `token_family`. None of them works once this row is gone.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    application = models.ForeignKey(Application, models.CASCADE, related_name="authorizations")
    user = models.ForeignKey(User, models.CASCADE, related_name="authorizations")
    code_digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(db_index=True)

    methods = models.JSONField()
    signed_in_at = models.DateTimeField()
    sid = models.CharField(max_length=32, db_index=True)

    # What the sign-in rested on.
    password_digest = models.CharField(max_length=64)
    template = models.ForeignKey(Template, models.CASCADE, null=True, related_name="+")
    device = models.ForeignKey(Device, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"authorization {self.id}"
