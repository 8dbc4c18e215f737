"""Time the admin's pages over a large log: python -m benchmarks.admin_pages [ATTEMPTS]

All attempts fall within the dashboard's default week, so that it has to count every one. The site
lives in a temporary folder, on SQLite.
"""

import os
import statistics
import sys
import tempfile
import time

import django

REPEATS = 5
BAR_SECONDS = 0.5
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

    from benchmarks.seeding import fill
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
