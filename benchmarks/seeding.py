"""Fills a new SQLite site with users and their attempts. Import it once Django is set up."""

import random
import uuid
from datetime import timedelta
from unittest.mock import patch

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from antispoof.models import Picture
from antispoof.samples import picture_of
from biometrics import encryption
from biometrics.models import Attempt, Client, Consent, Lockout, Template, User
from ml.image_files import read_image
from ml.locate import Locator
from ml.matching import templates
from ml.matching.embedders import DIMENSIONS
from ml.portraits import COLLINS

ATTEMPTS_PER_USER = 10


def fill(attempts):
    """The client "shop" gets a tenth as many users, from user-0 up. No face matches theirs."""
    client, _ = Client.objects.get_or_create(name="shop")
    _log(client, _enroll(client, attempts // ATTEMPTS_PER_USER), attempts)


def keep_pictures(count):
    """Half of them are labelled, and half wait for review."""
    sighting = Locator.load().locate(read_image(COLLINS))
    with transaction.atomic():
        for number in range(count):
            label = ("", "live", "", "spoof")[number % 4]
            picture_of(
                sighting,
                source=Picture.Source.IMPORT,
                group=f"recording-{number % 20}",
                label=label,
                labelled_at=timezone.now() if label else None,
            ).save(force_insert=True)


def _enroll(client, count):
    names = (f"user-{number}" for number in range(count))
    users = User.objects.bulk_create(User(client=client, username=name) for name in names)
    source = f"client:{client.pk}"
    Lockout.objects.bulk_create(
        Lockout(subject=user.pk, factor="face", source=source) for user in users
    )
    Consent.objects.bulk_create(Consent(user=user, wording="Agreed.") for user in users)
    faces = [Template(user=user, embedder="dlib", photos=3) for user in users]
    packed = templates.pack("dlib", np.zeros((3, DIMENSIONS), np.float32))
    # Each seal would ask the database for the key.
    key = encryption.sealing_key()
    with patch.object(encryption, "sealing_key", lambda: key):
        for face in faces:
            face.seal(packed)
    Template.objects.bulk_create(faces)
    return users


def _log(client, users, count):
    chance = random.Random(0)

    def rows():
        start = timezone.now().replace(tzinfo=None) - timedelta(days=6)
        timings = '{"decode": 1.2, "detect": 6.1, "gate": 12.4, "embed": 2.2, "compare": 0.3}'
        for number in range(count):
            user = chance.choice(users)
            reason = chance.choice(["match"] * 17 + ["no_match", "spoof", "no_face"])
            yield {
                "id": uuid.UUID(int=number).hex,
                "created_at": str(start + timedelta(days=6) * (number / count)),
                "kind": "verify" if number % 1000 else "enroll",
                "accepted": reason == "match",
                "reason": reason,
                "username": user.username,
                "user_id": user.pk.hex,
                "address": f"192.0.{number // 250 % 250}.{number % 250}",
                "spoof_score": chance.random(),
                "distance": chance.random(),
                "timings": timings,
            }

    # The ORM would take minutes, so it writes one row and SQL copies the other columns from that.
    like = Attempt.objects.create(
        client=client,
        accepted=False,
        source="client:1",
        user_agent="python-requests/2.32.3",
        spoof_threshold=0.5,
        distance_threshold=0.5,
        model_version="0" * 12,
        embedder_version="dlib-00000000",
    )
    varied = next(rows())
    columns = [field.column for field in Attempt._meta.fields]
    values = ", ".join(f":{name}" if name in varied else name for name in columns)
    table = Attempt._meta.db_table
    with transaction.atomic():
        connection.connection.execute("PRAGMA cache_size=-500000")
        connection.connection.executemany(
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"SELECT {values} FROM {table} WHERE id = '{like.pk.hex}'",
            rows(),
        )
    like.delete()
    # The pages get a connection like any other, with the usual small cache.
    connection.close()
