"""Adapts a gate to one site's pictures without the data that it was first trained on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import keras
import numpy as np
from scipy.special import logit

from ml.datasets import BadDataset, Example
from ml.evaluation.reference import portrait_scenes
from ml.gate.manifest import HEAD, TEXTURE
from ml.gate.model import Gate, sigmoid
from ml.locate import Locator
from ml.synthesis.media import TRAINING_STYLES
from ml.training import context_heads, mobilenet, texture
from ml.training.export import load_weights, to_onnx
from ml.training.samples import (
    RECORDED,
    Item,
    Sample,
    generated,
    locate,
    require_both_classes,
    tabulate,
    varied,
)

_EPOCHS = 2
_RATE = 5e-5
_MOST_FRAMES = 800  # Of each class, which bounds a run's time and memory.
# The recorded frames of each class weigh as much as this many of the first training's samples.
_SAY = 400.0


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float
    loss: float | None = None


def refine(
    active: Path,
    examples: Sequence[Example],
    out: Path,
    progress: Callable[[Progress], None],
    seed: int = 0,
) -> None:
    gate, random = Gate.load(active), np.random.default_rng(seed)
    if gate.context is None:
        raise BadDataset("Only a gate of the default architecture can be retrained.")
    keras.utils.set_random_seed(seed)

    def tracked(
        items: Iterable[Item], count: int, stage: str, start: float, end: float
    ) -> Iterator[Item]:
        for index, item in enumerate(items):
            progress(Progress(stage, start + (end - start) * min(index / count, 1)))
            yield item

    shuffled = [examples[index] for index in random.permutation(len(examples))]
    live, attacks = (
        [e for e in shuffled if e.spoof == spoof][:_MOST_FRAMES] for spoof in (False, True)
    )
    frames = locate(
        tracked(live + attacks, len(live + attacks), "Finding faces", 0, 0.1), Locator.load()
    )
    require_both_classes(frames, "the training set")
    # Attacks made from the site's own live frames show that its camera alone is no proof of life.
    photos = [Sample(scene, False, name) for name, scene in portrait_scenes().items()]
    samples = chain(
        varied(frames, [], random),
        generated(frames, photos, TRAINING_STYLES, 2 * len(live), random),
    )
    expected = 8 * len(live) + 3 * len(attacks)
    table = tabulate(
        tracked(samples, expected, "Making samples", 0.1, 0.6),
        gate.texture_crop,
        gate.context.crop,
        gate.context.full.backbone,
    )

    cnn = mobilenet.build(gate.texture_crop.size)
    load_weights(cnn, active / TEXTURE)
    # Half of each target is the active CNN's own answer, which holds it near what it knows.
    targets = (table.spoof + sigmoid(texture.logits(cnn, table.crops))) / 2
    steps = iter(np.linspace(0.6, 0.95, _EPOCHS * texture.batches(len(targets))).tolist())
    losses: list[float] = []
    texture.fit(
        cnn,
        table.wide_crops,
        targets,
        np.arange(len(targets)),
        epochs=_EPOCHS,
        rate=_RATE,
        seed=seed,
        on_batch=lambda loss: progress(Progress("Fine-tuning the CNN", next(steps), loss)),
        on_epoch=losses.append,
    )

    progress(Progress("Refitting the head", 0.95))
    manifest, recorded = gate.manifest, table.origins == RECORDED
    rest = manifest.weights["texture"] * texture.logits(cnn, table.crops) + manifest.bias
    boundary = logit(manifest.threshold)
    class_sizes = np.bincount(table.spoof[recorded])[table.spoof.astype(int)]
    heads = context_heads.refit(
        context_heads.read(active / HEAD),
        table,
        offset=(rest - boundary) / manifest.weights["context"],
        weight=np.where(recorded, 1, 0.1) * np.minimum(_SAY / class_sizes, 10),
    )
    # The glance imitates the old heads, so it would wave through what was just learnt.
    refined = replace(manifest, glance={}, curves={"training": losses}, validation={})
    refined.write(out, {TEXTURE: to_onnx(cnn), HEAD: context_heads.to_bytes(heads)})
    progress(Progress("Refitting the head", 1.0))
