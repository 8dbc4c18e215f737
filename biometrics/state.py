"""Bring FACEGATE_HOME and the database to where a command can use them."""

import fcntl
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from antispoof.models import Promotion
from biometrics.secret_files import check_secrets


def prepare() -> None:
    # A first `serve` and a first `create_key` often start together.
    with exclusive("prepare"):
        if connection.vendor == "sqlite":
            _create_privately(Path(connection.settings_dict["NAME"]))
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        check_secrets()


@contextmanager
def exclusive(job: str) -> Iterator[None]:
    """Wait until no other process of this site, on any host, is at the same job."""
    if connection.vendor == "postgresql":
        number = zlib.crc32(f"facegate {job}".encode())
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [number])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [number])
    else:
        with (settings.FACEGATE_HOME / f"{job}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def is_prepared() -> bool:
    """Asked without creating anything, by commands that also work with no site."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return Promotion._meta.db_table in connection.introspection.table_names()


def _create_privately(database: Path) -> None:
    if not database.exists():
        database.touch(mode=0o600)
        settings.FACEGATE_HOME.chmod(0o700)
