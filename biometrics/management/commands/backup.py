"""Save the embedded database and its keys in one file, while serving."""

import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from biometrics import backups, state
from biometrics.secret_files import check_secrets


class Command(BaseCommand):
    # Not a StatefulCommand: a backup before an upgrade must not migrate.

    help = __doc__
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to create")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            if not state.is_prepared():
                raise CommandError(f"There is no site in {settings.FACEGATE_HOME} to back up.")
            check_secrets()
            backups.write(file)
        except (backups.BackupError, OSError, OperationalError, sqlite3.Error) as error:
            raise CommandError(f"Nothing was saved. {error}") from error
        self.stdout.write(
            f"Saved {file}. It holds the keys too, so keep it as private as they are."
        )
