from django.db import models
from django.utils import timezone

from biometrics.models.users import User


class RecoveryCode(models.Model):
    """An unused code. Using it deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="recovery_codes")
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"recovery code of {self.user_id}"


class Link(models.Model):
    """An unused one-time link: a password reset for `user` or, with no user, an invitation."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="reset_links")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"reset link of {self.user_id}" if self.user_id else "invitation"
