"""The embedded set-up as one zip file: the database, the secrets and the matching choices."""

import os
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection

DATABASE = "facegate.sqlite3"
FOLDERS = ("secrets", "matching")


class BackupError(Exception):
    pass


def write(target: Path) -> None:
    """Safe while serving. The file appears whole or not at all, and replaces none."""
    _require_sqlite()
    if target.exists():
        raise BackupError(f"{target} exists. Choose another name.")
    with tempfile.TemporaryDirectory(prefix=".facegate-", dir=target.parent) as scratch:
        snapshot, draft = Path(scratch, DATABASE), Path(scratch, "draft.zip")
        connection.ensure_connection()
        with closing(sqlite3.connect(snapshot)) as copy:
            connection.connection.backup(copy)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.write(snapshot, DATABASE)
                # After the database, so that a rotation in between can't leave a row without a key.
                for folder in FOLDERS:
                    for path in (settings.FACEGATE_HOME / folder).glob("*"):
                        archive.write(path, f"{folder}/{path.name}")
            file.flush()
            os.fsync(file.fileno())
        draft.rename(target)


def restore(source: Path) -> None:
    """Only into a home with no state, and only once the whole file has proved readable."""
    _require_sqlite()
    home = settings.FACEGATE_HOME
    # The database goes last. Before it is there, nothing depends on the secrets.
    places = {name: home / name for name in FOLDERS}
    places[DATABASE] = Path(connection.settings_dict["NAME"])
    if taken := [str(place) for place in places.values() if place.exists()]:
        raise BackupError(
            f"Restoring would overwrite {', '.join(taken)}. Stop the server and move {home} "
            "aside, or set FACEGATE_HOME to a new folder."
        )
    home.chmod(0o700)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        _unpack(source, Path(scratch))
        for name, place in places.items():
            if Path(scratch, name).exists():
                Path(scratch, name).rename(place)


def _unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            if not {DATABASE, "secrets/encryption.key"} <= set(archive.namelist()):
                raise BackupError(f"{source} is not a backup made by `facegate backup`.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise BackupError(f"{source} is cut off, damaged or not a backup: {error}") from error
    for path in folder.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)


def _require_sqlite() -> None:
    if connection.vendor != "sqlite":
        raise BackupError(
            "This is for the embedded database. With PostgreSQL, use pg_dump and pg_restore, and "
            f"keep a copy of {' and '.join(FOLDERS)} from {settings.FACEGATE_HOME}."
        )
