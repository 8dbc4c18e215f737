"""The gate's errors on data that it never trained on: python -m benchmarks.gate_errors DATA"""

import argparse
import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ml.arrays import Image
from ml.datasets import Example, read_examples, read_frames
from ml.evaluation.gate import evaluate
from ml.gate.model import SHIPPED
from ml.image_files import read_image
from ml.locate import Sighting
from ml.pipeline import Pipeline
from ml.synthesis import camera, media
from ml.synthesis.attacks import held_up
from ml.synthesis.scene import Scene

Change = Callable[[Image], Image]
LIGHT: dict[str, Change] = {
    "darkened to half": lambda image: camera.tone(image, gain=0.5),
    "contrast 1.6 times": lambda image: camera.tone(image, contrast=1.6),
    "warm cast": lambda image: camera.cast(image, warmth=0.3),
}
HANDLING: dict[str, Change] = {
    "as recorded": lambda image: image,
    "JPEG quality 60": lambda image: camera.jpeg(image, 60),
    "0.7 times the size": lambda image: cv2.resize(image, None, None, 0.7, 0.7, cv2.INTER_AREA),
    "mirrored": lambda image: cv2.flip(image, 1),
}
PRINTS_PER_STYLE = 200


def report(title: str, pipeline: Pipeline, examples: Iterable[Example]) -> None:
    figures = evaluate(pipeline, examples).as_dict()
    counts = figures["confusion"]
    wrong = {"spoof": counts["spoof_accepted"], "live": counts["live_refused"]}
    right = {"spoof": counts["spoof_refused"], "live": counts["live_accepted"]}
    errors = [
        f"{truth} {count}/{count + right[truth]} = {count / (count + right[truth]):.1%}"
        for truth, count in wrong.items()
        if count + right[truth]
    ]
    alone = {
        part: [
            round(100 * rate, 1) for rate in (rates["apcer"], rates["bpcer"]) if rate is not None
        ]
        for part, rates in figures["by_part"].items()
    }
    stopped = {truth: counts for truth, counts in figures["stopped_before_gate"].items() if counts}
    print(f"{title}: errors {', '.join(errors)}; alone {alone}; stopped {stopped}", flush=True)


def changed(examples: Iterable[Example], change: Change) -> Iterator[Example]:
    return (replace(example, image=change(example.image)) for example in examples)


def photos(paths: Iterable[Path]) -> Iterator[Example]:
    return (Example(read_image(path), False, path.parent.name) for path in sorted(paths))


def scenes(pipeline: Pipeline, examples: Iterable[Example]) -> list[Scene]:
    found = (pipeline.locator.locate(example.image) for example in examples)
    return [Scene(each.image, each.face).compact() for each in found if isinstance(each, Sighting)]


def prints(style: media.Style, portraits: list[Scene], holders: list[Scene]) -> Iterator[Example]:
    random = np.random.default_rng(1)
    for index in range(PRINTS_PER_STYLE):
        medium = style(portraits[index % len(portraits)], random)
        attack = held_up(medium, holders[random.integers(len(holders))], random)
        yield Example(camera.jpeg(camera.noisy(attack.image, 2, random), 85), True, "generated")


def minifasnet(table: Path) -> None:
    with table.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith("test/")]
    for truth in ("spoof", "live"):
        verdicts = [row["verdict"] for row in rows if row["label"] == truth]
        judged = [verdict != truth for verdict in verdicts if verdict in ("live", "spoof")]
        print(f"MiniFASNet, {truth}: errors {sum(judged)}/{len(judged)} = {np.mean(judged):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--gate", type=Path, default=SHIPPED)
    parser.add_argument("--only-prints", action="store_true")
    arguments = parser.parse_args()
    data, pipeline = arguments.data, Pipeline.load(arguments.gate)
    frames = list(read_examples(data / "spoof" / "test"))
    live = [frame for frame in frames if not frame.spoof]
    london = sorted(data.glob("london/*/*.jpg"))
    portraits = scenes(pipeline, photos(london[::2] + sorted(data.glob("lfw/test/*/*"))[::14]))
    holders = scenes(pipeline, live[::4])
    for style in (*media.UNSEEN_STYLES, *media.TRAINING_STYLES):
        report(f"Generated {style.__name__}", pipeline, prints(style, portraits, holders))
    if arguments.only_prints:
        return
    minifasnet(data / "spoof" / "minifasnet.csv")
    for name, change in HANDLING.items():
        report(f"Test frames, {name}", pipeline, changed(frames, change))
    for name, change in LIGHT.items():
        report(f"Live test frames, {name}", pipeline, changed(live, change))
    report("lfw/test", pipeline, photos(data.glob("lfw/test/*/*.jpg")))
    report("london", pipeline, photos(london))
    report("head-turns", pipeline, photos(data.glob("head-turns/*/*/pan?[01]?_tilt?[01]?.jpg")))
    for video in sorted(data.glob("videos/*.mp4")):
        spoof = "replay" in video.name
        report(
            video.name, pipeline, (Example(frame, spoof, "") for frame in read_frames(video, 40))
        )


if __name__ == "__main__":
    main()
