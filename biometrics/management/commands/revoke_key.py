"""Revoke one API key, or all of a client's."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db.models import Q

from biometrics import audit, keys
from biometrics.management.base import StatefulCommand
from biometrics.models import ApiKey


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument(
            "key", nargs="?", help=f"the key, or its first {keys.PREFIX_LENGTH} characters"
        )
        which.add_argument("--client", help="revoke every key of this client")

    def handle(self, *, key: str | None, client: str | None, **options: Any) -> str:
        chosen = Q(prefix=key[: keys.PREFIX_LENGTH]) if key else Q(client__name=client)
        in_use = ApiKey.objects.filter(chosen, revoked_at=None)
        for each in in_use:
            audit.record(None, "revoke_key", each, each.prefix)
        if count := keys.revoke(in_use):
            return f"Keys revoked: {count}"
        raise CommandError("No key in use matches.")
