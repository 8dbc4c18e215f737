"""Every speed target, beside the peers, on two cores: python -m benchmarks DATA PEERS"""

import os
import re
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import pipeline, serving
from benchmarks.installations import new_site, seconds_to_run, seconds_to_start, seed


@dataclass(frozen=True)
class Target:
    measure: str
    form: str
    bar: float
    goal: float | None = None
    more_is_better: bool = False

    def reaches(self, figure, limit):
        return figure >= limit if self.more_is_better else figure <= limit

    def row(self, figure):
        cells = [self.measure, self.form.format(figure)]
        for limit in (self.bar, self.goal):
            verdict = limit and ("met" if self.reaches(figure, limit) else "missed")
            cells.append(f"{self.form.format(limit)}: {verdict}" if limit else "")
        return f"| {' | '.join(cells)} |"


RATIO, SECONDS = "{:.2f}", "{:.2f} s"
SMALL = Target("File to decision at 640x480, ours / DeepFace's", RATIO, 0.5, 0.25)
LARGE = Target("File to decision, 12 megapixels / 640x480", RATIO, 3, 2)
RATE = Target("Verifications a second, ours / DeepFace's", RATIO, 2, 4, more_is_better=True)
OVERHEAD = Target("What the server adds to the pipeline", "{:.0%}", 0.3, 0.15)
SCALING = Target("Two workers / one", RATIO, 1.7, 1.9, more_is_better=True)
GROWTH = Target("A verification, full database / empty", RATIO, 1.1)
MEMORY = Target("Memory of a web worker", "{:.0f} MB", 350, 250)
START = Target("Warm start until ready", SECONDS, 3)
HELP = Target("`facegate --help`", SECONDS, 0.5)


def pipeline_figures(data, peers, quick):
    small, large = pipeline.run(data, peers, quick)
    ours = median(small["facegate"])
    return {SMALL: ours / median(small["deepface"]), LARGE: median(large["facegate"]) / ours}


def server_figures(data, peers, quick, folder):
    files, rounds, seconds, attempts = (6, 1, 0.2, 1000) if quick else (50, 3, 3.5, 1_000_000)
    frames = pipeline.live_frames(data)
    frames = frames[:: len(frames) // files][:files]
    empty, full = new_site(folder / "empty"), new_site(folder / "full")
    twin = new_site(folder / "twin", FACEGATE_HOME=str(empty.home))
    key, full_key = empty.key(), seed(full, attempts)
    with ExitStack() as stack:
        one, two = stack.enter_context(twin.serve(1)), stack.enter_context(empty.serve(2))
        calls = serving.enroll(two.url, key, frames, files)
        with full.serve(2) as server:
            full_calls = serving.enroll(server.url, full_key, frames, attempts // 10)
            sites = {"empty database": (two.url, calls), "full database": (server.url, full_calls)}
            times = serving.latencies(sites, data, peers, rounds)
        serving.flushes(folder)
        rates = serving.rates({1: one, 2: two}, calls, peers, folder, rounds, seconds)
        memory = serving.memory(two)
    best_peer = max(rates["deepface", workers] for workers in serving.PEER_WORKERS)
    return {
        RATE: rates["facegate", 2] / best_peer,
        OVERHEAD: times["empty database"] / times["pipeline"] - 1,
        SCALING: rates["facegate", 2] / rates["facegate", 1],
        GROWTH: times["full database"] / times["empty database"],
        MEMORY: memory,
        START: median(seconds_to_start(empty) for _ in range(rounds)),
        HELP: median(seconds_to_run(empty, "--help") for _ in range(rounds)),
    }


def main(data, peers, quick):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    processor = re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1]
    print(f"{len(os.sched_getaffinity(0))} cores of {processor}, load {os.getloadavg()[0]:.1f}")
    figures = pipeline_figures(data, peers, quick)
    with tempfile.TemporaryDirectory() as folder:
        figures |= server_figures(data, peers, quick, Path(folder))
    print("\n| Measure | Figure | Bar | Goal |\n|---|---|---|---|")
    for target, figure in figures.items():
        print(target.row(figure))
    if quick:
        print("\nWith --quick these figures mean nothing.")
    elif not all(target.reaches(figure, target.bar) for target, figure in figures.items()):
        sys.exit(1)


if __name__ == "__main__":
    main(**pipeline.options(__doc__))
