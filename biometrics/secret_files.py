"""The secrets in FACEGATE_HOME/secrets. Each file holds keys in hex, one a line, newest first."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

KEY_BYTES = 32
RSA_BITS = 2048


class Secret(StrEnum):
    SESSIONS = "sessions"
    ENCRYPTION = "encryption"
    SIGNING = "signing"
    # RSA in PKCS #8, since RS256 is the one algorithm that every OpenID Connect client has.
    OPENID = "openid"


class SecretLost(ImproperlyConfigured):
    def __init__(self, secret: Secret, fault: str) -> None:
        super().__init__(
            f"{path_of(secret)} {fault}. The data in the database depends on it, so it will not "
            "be replaced. Restore it from a backup, or copy it from another host of this site."
        )


def path_of(secret: Secret) -> Path:
    return settings.FACEGATE_HOME / "secrets" / f"{secret}.key"


def read_keys(secret: Secret) -> tuple[bytes, ...]:
    """Return a secret's keys, creating the first unless the database has known one.

    The file is read each time, so that running workers follow a rotation.
    """
    path = path_of(secret)
    if not path.exists():
        # Looked for twice, since another process may create and record it meanwhile.
        if _is_recorded(secret) and not path.exists():
            raise SecretLost(secret, "is missing")
        write_once(path, new_key(secret).hex())
    try:
        keys = tuple(bytes.fromhex(line) for line in path.read_text().split())
    except ValueError:
        keys = ()
    if not keys or not all(_is_whole(secret, key) for key in keys):
        raise SecretLost(secret, "is damaged")
    return keys


def new_key(secret: Secret) -> bytes:
    if secret != Secret.OPENID:
        return secrets.token_bytes(KEY_BYTES)
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = rsa.generate_private_key(65537, RSA_BITS)
    return key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())


def fingerprint(key: bytes) -> bytes:
    """Name a key without revealing it."""
    return hashlib.sha256(b"facegate key fingerprint" + key).digest()[:8]


def check_secrets() -> None:
    """Record each secret's fingerprint on first use, and refuse any other secret afterwards."""
    records = apps.get_model("biometrics", "SecretRecord").objects
    for secret in Secret:
        prints = [fingerprint(key).hex() for key in read_keys(secret)]
        record, _ = records.get_or_create(name=secret, defaults={"fingerprint": prints[0]})
        if record.fingerprint not in prints:
            raise SecretLost(secret, "is not the key that this database was set up with")


def write_once(path: Path, text: str) -> None:
    """Create a private file whole. Of several racing writers, the first wins."""
    with _draft(path, text) as draft, suppress(FileExistsError):
        path.hardlink_to(draft)


def write_keys(secret: Secret, keys: Iterable[bytes]) -> None:
    with _draft(path_of(secret), "\n".join(key.hex() for key in keys)) as draft:
        draft.replace(path_of(secret))


@contextmanager
def _draft(path: Path, text: str) -> Iterator[Path]:
    """A key must be on the disk, under its name, before anything is sealed with it."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            print(text, file=file, flush=True)
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _is_whole(secret: Secret, key: bytes) -> bool:
    # DER states its own length, in the third and fourth bytes.
    length = int.from_bytes(key[2:4]) + 4 if secret == Secret.OPENID else KEY_BYTES
    return len(key) == length


def _is_recorded(secret: Secret) -> bool:
    # The settings import this module, so it can't import models.
    model = apps.get_model("biometrics", "SecretRecord")
    return (
        model._meta.db_table in connection.introspection.table_names()
        and model.objects.filter(name=secret).exists()
    )
