"""Print a new API key for a client, creating the client if it is new."""

from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import transaction
from django.utils import timezone

from biometrics import audit, keys
from biometrics.management.base import StatefulCommand
from biometrics.models import Client, Scope


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="CLIENT", help="the application's name")
        parser.add_argument(
            "--scopes",
            help=f"some of {','.join(Scope.values)}; default: enroll,verify, or with "
            "--site-accounts, verify",
        )
        parser.add_argument("--expires-in", type=int, metavar="DAYS", help="default: never")
        parser.add_argument(
            "--return-url",
            action="append",
            default=[],
            metavar="URL",
            help="where hosted capture may send a browser back to; may be repeated",
        )
        parser.add_argument(
            "--site-accounts",
            action="store_true",
            help="verify the people who enrolled in the browser, not users of its own",
        )

    @transaction.atomic
    def handle(
        self, *, name: str, scopes: str | None, expires_in: int | None, **options: Any
    ) -> str:
        if expires_in is not None and not 1 <= expires_in <= 36500:
            raise CommandError("--expires-in takes 1 to 36500 days.")
        client = _client(name, options["site_accounts"])
        if scopes is None:
            scopes = "verify" if client.site_accounts else "enroll,verify"
        expires_at = timezone.now() + timedelta(days=expires_in) if expires_in else None
        try:
            wanted = scopes.replace(",", " ").split()
            key = keys.create_key(client, wanted, expires_at, options["return_url"])
        except ValueError as error:
            raise CommandError(error) from error
        audit.record(None, "create_key", keys.find_key(key), f"{client}: {' '.join(wanted)}")
        return key


def _client(name: str, site_accounts: bool) -> Client:
    try:
        Client(name=name).clean_fields()
    except ValidationError as error:
        raise CommandError("A client's name is 1 to 64 letters, digits, - and _.") from error
    client, _ = Client.objects.get_or_create(name=name, defaults={"site_accounts": site_accounts})
    if site_accounts and not client.site_accounts:
        raise CommandError(f"{name} has users of its own. Choose a new name for --site-accounts.")
    return client
