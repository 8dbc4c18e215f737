"""The admin pages, one module a page."""

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin  # noqa: F401  Registers what is removed below.
from django.contrib.auth.models import Group

from biometrics.admin import (
    attempts,
    audit_log,
    clients,
    pictures,
    promotions,
    runs,
    templates,
    users,
)

__all__ = [
    "attempts",
    "audit_log",
    "clients",
    "pictures",
    "promotions",
    "runs",
    "templates",
    "users",
]

admin.site.site_header = admin.site.site_title = "facegate"
# There are two roles, set on a user's page.
admin.site.unregister(Group)
