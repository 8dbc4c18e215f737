import os
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from biometrics import state


class StatefulCommand(BaseCommand):
    """A command that needs the database and the secrets, and works before the first `serve`."""

    # The checks import every view, and with them the networks.
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            state.prepare()
        except OperationalError as error:
            raise CommandError(f"The database can't be used: {error}") from error
        return super().execute(*args, **options)


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
