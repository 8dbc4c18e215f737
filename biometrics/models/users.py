import secrets
import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models import Q
from django.utils import timezone

from biometrics import usernames
from biometrics.models.clients import Client


class UserManager(BaseUserManager["User"]):
    def named(self, username: str, client: Client | None = None) -> models.QuerySet["User"]:
        """The one user of this name among a client's users, or else among the site's accounts."""
        return self.filter(client=client, username=usernames.normalize(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    client = models.ForeignKey(
        Client,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="users",
        db_index=False,
        help_text="Empty for an account of this site.",
    )
    username = models.CharField(max_length=usernames.MAX_LENGTH, db_index=True)
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    session_salt = models.CharField(max_length=16, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["client", "username"], name="one_name_per_client"),
            models.UniqueConstraint(
                fields=["username"],
                condition=Q(client__isnull=True),
                name="one_name_per_site_account",
                violation_error_message="That username is taken.",
            ),
            models.CheckConstraint(
                condition=Q(client__isnull=True) | Q(is_staff=False, is_superuser=False),
                name="only_site_accounts_are_staff",
                violation_error_message="A client's user can't be staff.",
            ),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username = usernames.normalize(self.username)
        super().save(*args, **kwargs)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.session_salt

    def end_sessions(self) -> None:
        """For good, half-finished ones too. `update_session_auth_hash` spares the caller's own."""
        self.session_salt = secrets.token_hex(8)
        User.objects.filter(pk=self.pk).update(session_salt=self.session_salt)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return usernames.normalize(username) if isinstance(username, str) else username
