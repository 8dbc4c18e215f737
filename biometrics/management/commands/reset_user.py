"""Print a one-time link with which a user sets a new password."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from biometrics import audit, erasure, links
from biometrics.management.base import StatefulCommand
from biometrics.models import User

LOCAL_URL = "http://127.0.0.1:8000"


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the username of an account of this site")
        parser.add_argument(
            "--erase-face",
            action="store_true",
            help="also erase the face, for a user who can pass neither it nor a recovery code",
        )
        parser.add_argument(
            "--url", help=f"the site's address; default: FACEGATE_URL or {LOCAL_URL}"
        )

    def handle(self, *, name: str, erase_face: bool, url: str | None, **options: Any) -> str:
        user = User.objects.named(name).first()
        if user is None:
            raise CommandError(f"This site has no account named {name!r}.")
        if not user.is_active:
            raise CommandError(f"{name!r} is deactivated. Activate the account in the admin first.")
        if erase_face:
            erasure.erase_face(user)
            audit.record(None, "reset_enrollment", user)
        audit.record(None, "make_reset_link", user)
        return (url or settings.FACEGATE_URL or LOCAL_URL).rstrip("/") + links.reset(user)
