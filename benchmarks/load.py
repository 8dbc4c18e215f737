"""A bounded load on each database: no 500, one log row an answer, and flat memory.

Usage: python -m benchmarks.load [--verifications 5000] [--clients 32] [--workers 2]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.installations import new_site
from benchmarks.processes import megabytes, workers_of
from tests import services
from tests.load import Load

WARM_UP = 0.2
MOST_GROWTH = 0.05


def run(name, site, options):
    total = options.verifications
    with site.serve(options.workers) as server:
        load = Load(server.url, site.key(), options.clients)
        workers, memory = workers_of(server), []
        with load.running(total):
            for count in (total * WARM_UP, total):
                services.until(lambda count=count: len(load.answers) >= count, 3600)
                memory.append(sum(map(megabytes, workers)))
        extra_rows, growth = load.check_against_log(), memory[1] / memory[0] - 1
    print(
        f"{name}: statuses {dict(load.statuses())}, log rows without an answer {extra_rows}, "
        f"workers' memory {memory[0]:.0f} to {memory[1]:.0f} MB ({growth:+.1%})"
    )
    return load.statuses().keys() <= {200, 503} and extra_rows == 0 and growth <= MOST_GROWTH


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verifications", type=int, default=5000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        held = run("SQLite", new_site(Path(folder, "sqlite")), options)
        with services.Postgres(durable=True) as postgres, services.Redis() as redis:
            state = services.fresh_state(postgres.url, redis.url)
            held &= run("PostgreSQL", new_site(Path(folder, "postgres"), **state), options)
    sys.exit(0 if held else "A bar was missed.")


if __name__ == "__main__":
    main()
