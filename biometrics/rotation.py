"""Replace keys while the site serves.

The file holds the keys, and the database says which one seals. A key stays in the file until the
rotation after the one that retired it, so a request that was in flight can't strand a row. How far
a rotation has come is read from the rows themselves, so any run finishes an interrupted one.
"""

import time
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Substr

from biometrics import encryption
from biometrics.models import SecretRecord
from biometrics.secret_files import Secret, fingerprint, new_key, read_keys, write_keys

BATCH = 200


def is_unfinished() -> bool:
    newest = read_keys(Secret.ENCRYPTION)[0]
    return encryption.sealing_key() != newest or any(rows.exists() for rows in _outdated(newest))


def add_key() -> None:
    """Put a new key in the file, not yet in use, and drop those that nothing can need."""
    kept = read_keys(Secret.ENCRYPTION) if is_unfinished() else [encryption.sealing_key()]
    write_keys(Secret.ENCRYPTION, [new_key(Secret.ENCRYPTION), *kept])


def count_outdated() -> int:
    return sum(rows.count() for rows in _outdated(read_keys(Secret.ENCRYPTION)[0]))


def reseal() -> Iterator[int]:
    """Switch to the file's newest key and move every row to it. Yields each batch's size.

    Raises Undecryptable for a damaged row, once all the others are done.
    """
    newest = read_keys(Secret.ENCRYPTION)[0]
    _record(Secret.ENCRYPTION, newest)
    damaged: list[str] = []
    # The second pass is for rows that were sealed before the switch, and stored after it.
    for _ in range(2):
        damaged.clear()
        for rows in _outdated(newest):
            ids = list(rows.values_list("pk", flat=True))
            for start in range(0, len(ids), BATCH):
                began = time.monotonic()
                yield _reseal_batch(rows.model, ids[start : start + BATCH], damaged)
                # SQLite has one writer, and its waiters only poll, so they need gaps.
                time.sleep(time.monotonic() - began)
    if damaged:
        raise encryption.Undecryptable(
            f"No key opens these rows: {', '.join(damaged[:20])}. All others were re-encrypted. "
            "Restore their key or delete them, then run this again."
        )


def replace(secret: Secret) -> None:
    """For a secret under which nothing is stored. Wherever this stops, the site still starts."""
    new = new_key(secret)
    write_keys(secret, [new, *read_keys(secret)])
    _record(secret, new)
    write_keys(secret, [new])


def _record(secret: Secret, key: bytes) -> None:
    SecretRecord.objects.update_or_create(
        name=secret, defaults={"fingerprint": fingerprint(key).hex()}
    )


def _outdated(key: bytes) -> Iterator[QuerySet[Any]]:
    """Every model with `seal` takes part, so a new one can't be forgotten."""
    key_id = Substr("ciphertext", 1, encryption.KEY_ID_BYTES, output_field=BinaryField())
    for model in apps.get_models():
        if hasattr(model, "seal"):
            rows = model._base_manager.order_by().alias(key_id=key_id)
            yield rows.exclude(key_id=fingerprint(key))


@transaction.atomic
def _reseal_batch(model: Any, ids: list[Any], damaged: list[str]) -> int:
    """The rows are locked as they are read, so a parallel change is neither lost nor undone."""
    rows = model._base_manager.order_by().defer(None)
    resealed = []
    for row in rows.select_for_update().filter(pk__in=ids):
        try:
            row.seal(row.unseal())
        except encryption.Undecryptable:
            damaged.append(f"{model._meta.model_name} {row.pk}")
        else:
            resealed.append(row)
    return int(rows.bulk_update(resealed, ["ciphertext"]))
