"""Retrains the gate for one simulated poor camera: python -m benchmarks.retraining DATA"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from antispoof.comparison import Comparison, Pair, Rates
from antispoof.training.reference import clear_cases
from ml.datasets import Example, read_examples
from ml.evaluation.gate import evaluate
from ml.gate.model import SHIPPED
from ml.pipeline import Pipeline
from ml.synthesis import camera
from ml.synthesis.paint import to_image
from ml.training.refine import refine

LEAST_ERRORS = 0.1


def through_poor_camera(examples: list[Example], severity: int) -> list[Example]:
    """Hazy, off-colour, and banded by flickering lamps: much as a screen looks."""
    random, spoiled = np.random.default_rng(0), []
    for example in examples:
        phases = np.arange(len(example.image)) / 6 + random.uniform(0, 2 * np.pi)
        image = to_image(example.image * (1 + 0.015 * severity * np.sin(phases))[:, None, None])
        image = camera.tone(camera.cast(image, -0.03 * severity), contrast=1 - 0.03 * severity)
        image = camera.jpeg(camera.noisy(image, 2, random), 85)
        spoiled.append(replace(example, image=image))
    return spoiled


def errors(pipeline: Pipeline, examples: list[Example]) -> tuple[int, int]:
    evaluation = evaluate(pipeline, examples)
    counts = evaluation.as_dict()["confusion"]
    return counts["spoof_accepted"] + counts["live_refused"], len(evaluation.frames)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--site", default="site-17")
    arguments = parser.parse_args()
    everything = list(read_examples(arguments.data / "spoof"))
    test = [example for example in everything if example.split == "test"]
    site = [example for example in everything if example.group == arguments.site]
    shipped = Pipeline.load()
    for severity in range(1, 11):
        poor = through_poor_camera(site, severity)
        wrong, judged = errors(shipped, poor)
        if wrong >= LEAST_ERRORS * judged:
            break
    print(f"{arguments.site} at severity {severity}: the shipped gate errs on {wrong} of {judged}")
    classes = [[each for each in poor if each.spoof == spoof] for spoof in (False, True)]
    first = [each for frames in classes for each in frames[: len(frames) // 2]]
    second = [each for frames in classes for each in frames[len(frames) // 2 :]]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        refine(SHIPPED, first, Path(folder), lambda progress: None)
        print(f"Retrained on {len(first)} frames in {time.perf_counter() - start:.0f} s")
        gates = {"shipped": shipped, "retrained": Pipeline.load(Path(folder))}
    for name, pipeline in gates.items():
        (wrong, judged), elsewhere = errors(pipeline, second), evaluate(pipeline, test)
        print(
            f"{name}: errs on {wrong} of {judged} of the second half; on spoof/test accepts "
            f"{elsewhere.apcer:.1%} of attacks and refuses {elsewhere.bpcer:.1%} of live frames"
        )
    held_out, reference = (
        Pair(*(Rates.from_report(evaluate(each, frames).as_dict()) for each in gates.values()))
        for frames in (second, clear_cases(shipped))
    )
    for condition in Comparison(held_out, reference).conditions():
        print("Holds:" if condition.holds else "Fails:", condition.statement)


if __name__ == "__main__":
    main()
