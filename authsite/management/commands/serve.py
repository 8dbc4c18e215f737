"""Set up what is missing, and serve the site and the API."""

import errno
import os
import shlex
import shutil
import socket
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from authsite import first_admin, metrics, server, supervisor
from biometrics.management.base import StatefulCommand, cores

MOST_DEFAULT_WORKERS = 8
EVERY_ADDRESS = ("0.0.0.0", "::")

FIRST_STEPS = """
Create the first admin with this one-time link:

  {url}{link}

Then, in another terminal, see it work without photos:

  {facegate} demo

Or enroll and verify two photos of yourself:

  KEY=$({facegate} create_key my-app --scopes enroll,verify)
  curl -H "Authorization: Bearer $KEY" -F image=@me.jpg -F consent=true {api}/users/me/faces
  curl -H "Authorization: Bearer $KEY" -F image=@me-again.jpg -F username=me {api}/verify
"""


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=int,
            default=min(cores(), MOST_DEFAULT_WORKERS),
            help=f"default: one a core, up to {MOST_DEFAULT_WORKERS}",
        )
        parser.add_argument(
            "--web-only",
            action="store_true",
            help="leave training and expiry to `facegate worker` and `facegate beat`",
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        listener = _bind(host, port)
        server.load_models()

        settings.FACEGATE_ON_LOOPBACK = ip_address(listener.getsockname()[0]).is_loopback
        if host in EVERY_ADDRESS:
            settings.ALLOWED_HOSTS.append(socket.gethostname())
            host = "127.0.0.1"
        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        greeting = _greeting(f"http://{name}:{listener.getsockname()[1]}")
        background = nullcontext() if options["web_only"] else supervisor.background_tasks(listener)
        with background, metrics.collected():
            server.Server(listener, workers, lambda: print(greeting, flush=True)).run()


def _bind(host: str, port: int) -> socket.socket:
    try:
        return server.bind(host, port)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from error
        raise CommandError(f"Can't listen on {host}, port {port}: {error}") from error


def _greeting(local_url: str) -> str:
    url = settings.FACEGATE_URL or local_url
    api = f"{url}/api/v1"
    text = (
        f"facegate is serving on {local_url}\nAPI docs: {api}/docs\nState: {settings.FACEGATE_HOME}"
    )
    if link := first_admin.link():
        text += "\n" + FIRST_STEPS.format(url=url, api=api, link=link, facegate=_own_command())
    return text


def _own_command() -> str:
    """What to type in another terminal to reach this installation and its state."""
    program = [sys.argv[0]]
    if sys.argv[0].endswith(".py"):
        program.insert(0, sys.executable)
    elif shutil.which("facegate") == sys.argv[0]:
        program = ["facegate"]
    home = shlex.quote(str(settings.FACEGATE_HOME))
    return (f"FACEGATE_HOME={home} " if "FACEGATE_HOME" in os.environ else "") + shlex.join(program)
