"""Set up an empty FACEGATE_HOME from a backup."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from biometrics import backups, state


class Command(BaseCommand):
    help = __doc__
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="made by `facegate backup`")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with state.exclusive("prepare"):
                backups.restore(file)
        except (backups.BackupError, OSError) as error:
            raise CommandError(f"Nothing was restored. {error}") from error
        state.prepare()
        self.stdout.write(f"Restored into {settings.FACEGATE_HOME}.")
