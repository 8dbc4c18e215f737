"""Register an application for OpenID Connect, and print its client id and secret."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from biometrics import audit
from biometrics.management.base import StatefulCommand
from biometrics.oidc import registration
from biometrics.oidc.models import Application


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="users see it when they sign in")
        parser.add_argument("redirect_uris", nargs="+", metavar="REDIRECT_URI")
        parser.add_argument(
            "--after-sign-out",
            action="append",
            default=[],
            metavar="URI",
            help="a post_logout_redirect_uri; may be repeated",
        )
        parser.add_argument(
            "--public",
            action="store_true",
            help="it runs in a browser or on a device, and gets no secret",
        )
        parser.add_argument(
            "--face", action="store_true", help="always demand a face, whatever it asks for"
        )

    def handle(self, *, name: str, redirect_uris: list[str], public: bool, **options: Any) -> str:
        kind = Application.CLIENT_PUBLIC if public else Application.CLIENT_CONFIDENTIAL
        form = registration.ApplicationForm(
            {
                "name": name,
                "client_type": kind,
                "redirect_uris": " ".join(redirect_uris),
                "post_logout_redirect_uris": " ".join(options["after_sign_out"]),
                "needs_face": options["face"],
            }
        )
        for field, errors in form.errors.items():
            raise CommandError(f"{form[field].label}: {errors[0]}")
        secret = registration.register(form.instance)
        audit.record(None, "add", form.instance)
        client_id = f"OIDC_CLIENT_ID={form.instance.client_id}"
        return f"{client_id}\nOIDC_CLIENT_SECRET={secret}" if secret else client_id
