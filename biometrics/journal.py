from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def reused() -> Iterator[None]:
    """Let SQLite keep its journal file between commits, for writes that erase nothing.

    Otherwise each commit empties it, so that no erased row lingers there. That changes the file's
    size, which makes the commit wait for the file system's own journal as well.
    """
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    execute = connection.connection.execute
    execute("PRAGMA journal_size_limit=-1")
    try:
        yield
    finally:
        execute("PRAGMA journal_size_limit=0")
