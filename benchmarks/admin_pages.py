"""Time the admin's pages over a large log: python -m benchmarks.admin_pages [ATTEMPTS]

All attempts fall within the dashboard's default week, so that it has to count every one. The site
lives in a temporary folder, on SQLite.
"""

import os
import random
import statistics
import sys
import tempfile
import time
import uuid
from datetime import timedelta

import django

REPEATS = 5
BAR_SECONDS = 0.5
ATTEMPTS_PER_USER = 10
LOG = "/admin/biometrics/attempt/"
HELD_TO_THE_BAR = {"Dashboard": "/admin/", "Log, first page": LOG}
OTHERS = {
    "Dashboard, 30 days": "/admin/?period=month",
    "Log, one reason": f"{LOG}?reason__exact=spoof",
    "Log, a rare kind": f"{LOG}?kind__exact=enroll",
    "Log, one day": f"{LOG}?date={time.strftime('%Y-%m-%d', time.gmtime())}",
    "Log, one name": f"{LOG}?q=user-77",
    "Log, part of a name": f"{LOG}?q=r-7777",
    "Log, one address": f"{LOG}?q=192.0.2.7",
    "Users": "/admin/biometrics/user/",
}


def fill(count):
    from django.db import connection, transaction
    from django.utils import timezone

    from biometrics.models import Attempt, Client, Lockout, User

    chance = random.Random(0)
    client = Client.objects.create(name="shop")
    names = (f"user-{number}" for number in range(count // ATTEMPTS_PER_USER))
    users = User.objects.bulk_create(User(client=client, username=name) for name in names)
    Lockout.objects.bulk_create(Lockout(subject=user.pk, factor="face") for user in users)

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


def measure(browser, path):
    """Median seconds on the clock and on the CPU."""
    times = []
    for _ in range(REPEATS + 1):
        wall, cpu = time.perf_counter(), time.process_time()
        assert browser.get(path).status_code == 200
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return map(statistics.median, zip(*times[1:], strict=True))


def main(count):
    from django.test import Client as Browser

    from biometrics import state
    from biometrics.models import User

    state.prepare()
    fill(count)
    browser = Browser(headers={"Host": "localhost"})
    browser.force_login(User.objects.create_superuser("admin"))
    print(
        f"{count:,} attempts, median of {REPEATS}\n\n"
        "| Page | Seconds | CPU seconds |\n|---|---|---|"
    )
    slowest = 0
    for name, path in (HELD_TO_THE_BAR | OTHERS).items():
        wall, cpu = measure(browser, path)
        print(f"| {name} | {wall:.2f} | {cpu:.2f} |", flush=True)
        slowest = max(slowest, wall) if name in HELD_TO_THE_BAR else slowest
    if slowest >= BAR_SECONDS:
        sys.exit(f"The dashboard and the log's first page must each take under {BAR_SECONDS} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(FACEGATE_HOME=home, DJANGO_SETTINGS_MODULE="authsite.settings")
        django.setup()
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
