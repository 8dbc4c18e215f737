"""Staff are reviewers, who label, or admins, who may do everything."""

from django.contrib.auth.models import Group, Permission
from django.db import models, transaction

from biometrics.models import User

REVIEWERS = "Reviewers"
REVIEWERS_MAY = (
    "change_picture",
    "view_attempt",
    "view_picture",
    "view_promotion",
    "view_trainingrun",
)


class Role(models.TextChoices):
    USER = "user"
    REVIEWER = "reviewer"
    ADMIN = "admin"


def role_of(user: User) -> Role:
    if not user.is_staff:
        return Role.USER
    return Role.ADMIN if user.is_superuser else Role.REVIEWER


@transaction.atomic
def assign(user: User, role: str) -> None:
    user.is_staff, user.is_superuser = role != Role.USER, role == Role.ADMIN
    user.save(update_fields=["is_staff", "is_superuser"])
    reviewers, _ = Group.objects.get_or_create(name=REVIEWERS)
    reviewers.permissions.set(Permission.objects.filter(codename__in=REVIEWERS_MAY))
    user.groups.set([reviewers] if role == Role.REVIEWER else [])
