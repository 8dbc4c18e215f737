"""Measures the head-turn challenge, gate aside: python -m benchmarks.challenge DATA_FOLDER"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, permutations, product
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from ml.decode import decode
from ml.liveness.challenge import step
from ml.liveness.guidance import Guidance
from ml.liveness.plan import Plan, Side
from ml.liveness.state import State
from ml.match import Matcher
from ml.pipeline import Pipeline
from tests import actors

PLAN = Plan((Side.LEFT, Side.RIGHT, Side.LEFT), (0.3, 0.3, 0.3))


def tally(title: str, runs: Iterable[tuple[Any, Plan]], models: tuple[Pipeline, Matcher]) -> None:
    pipeline, matcher = models
    gateless = replace(pipeline, gate=actors.ScriptedGate([0.0]))  # type: ignore[arg-type]
    outcomes = (actors.perform(actor, gateless, matcher, plan)[-1].outcome for actor, plan in runs)
    counts = Counter(str(o.failure or "passed") if o else "unfinished" for o in outcomes)
    print(f"{title}: {dict(counts)}", flush=True)


def costs(pipeline: Pipeline, matcher: Matcher) -> None:
    """Median CPU time from JPEG and stored state to stored state, by kind of frame."""
    spent = defaultdict(list)

    def timed(stored: bytes, jpeg: bytes, now: float) -> Any:
        start = time.process_time()
        before = State.from_bytes(stored)
        after = step(before, decode(jpeg), now, pipeline, matcher)
        after.state.to_bytes()
        kind = "guidance" if after.state.face else "guidance, no face"
        if after.state.course.turns > before.course.turns:
            kind = "turn"
        spent["gated" if after.gated else kind].append(time.process_time() - start)
        return after

    for seed in range(10):
        head, state, guidance = actors.SolidHead(seed=seed), State.start(), None
        for tick in range(200):
            after = timed(state.to_bytes(), actors.jpeg(head.frame(guidance)), tick / 8)
            state, guidance = after.state, after.guidance
            if guidance is Guidance.DONE:
                break
        timed(State.start().to_bytes(), actors.jpeg(head.frame() // 255 + 128), 0)
        jpeg, start = actors.jpeg(head.frame()), time.process_time()
        matcher.embed(pipeline.screen([decode(jpeg)]).sightings)
        spent["full verification"].append(time.process_time() - start)
    for kind, seconds in spent.items():
        print(f"{kind}: {1000 * median(seconds):.1f} ms")


def accuracy(data: Path, models: tuple[Pipeline, Matcher]) -> None:
    people, random = sorted((data / "head-turns").glob("person-*")), Random(1)
    for title, group in (("people 1 to 3", people[:3]), ("people 4 to 10", people[3:])):
        sittings = product(group, ("series-1", "series-2"), range(1, 6))
        tally(title, ((actors.Sitter(p / s, seed), PLAN) for p, s, seed in sittings), models)
    splices = (
        actors.Splice(actors.Sitter(turner / "series-1"), actors.Sitter(victim / "series-1"))
        for turner, victim in permutations(people, 2)
    )
    tally("splices", ((splice, PLAN) for splice in splices), models)
    portraits = cycle(sorted((data / "london").glob("*/neutral*")))
    photos = (actors.FlatPhoto(next(portraits), how) for how in actors.flat_handlings(200, seed=1))
    tally("flat photos", ((photo, Plan.draw(random)) for photo in photos), models)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only costs are measured")
    folder = parser.parse_args().data
    loaded = Pipeline.load(), Matcher.load()
    costs(*loaded)
    if folder:
        accuracy(folder, loaded)
