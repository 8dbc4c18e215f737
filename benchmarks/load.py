"""A bounded load on each database: no 500, one log row an answer, and flat memory.

Usage: python -m benchmarks.load [--verifications 5000] [--clients 32] [--workers 2]
"""

import argparse
import sys
import tempfile
from collections import Counter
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
        with load.running():
            for count in (total * WARM_UP, total):
                services.until(lambda count=count: load.statuses()[200] >= count, 3600)
                memory.append(sum(map(megabytes, workers)))
        extra_rows, growth = load.check_against_log(), memory[1] / memory[0] - 1
    outcomes = Counter(answer.code or answer.status for answer in load.answers)
    print(
        f"{name}: answers {dict(outcomes)}, log rows without an answer {extra_rows}, "
        f"workers' memory {memory[0]:.0f} to {memory[1]:.0f} MB ({growth:+.1%})"
    )
    return outcomes.keys() <= {200, "overloaded"} and extra_rows == 0 and growth <= MOST_GROWTH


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
