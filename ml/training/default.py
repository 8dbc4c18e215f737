"""The `default` architecture: a texture CNN fused with a head on frozen DINOv2 features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np
from scipy.special import logit
from tqdm import tqdm

from ml.arrays import Array
from ml.datasets import BadDataset
from ml.gate.context import Backbone
from ml.gate.crops import Crop
from ml.gate.manifest import GLANCE, HEAD, TEXTURE, Manifest
from ml.gate.model import sigmoid
from ml.metrics import equal_error_rate
from ml.synthesis.media import TRAINING_STYLES, Style
from ml.training import context_heads, glance, mobilenet, texture
from ml.training.calibration import choose_threshold, fit_fusion
from ml.training.export import to_onnx
from ml.training.samples import (
    RECORDED,
    Sample,
    Table,
    close_ups,
    generated,
    require_both_classes,
    selfies,
    tabulate,
    varied,
)

# Wide enough to take in a bezel, the edge of a sheet, or the fingers that hold it.
CONTEXT_CROP = Crop(span=2.7, size=168)
TEXTURE_CROP = Crop(span=2.2, size=128)
# The last two blocks describe what is in the picture, and lose how it was made.
BLOCKS = [7, 8, 9, 10]
EPOCHS = 3
FOLDS = 3
_RATE = 7e-4
_GENERATED_PER_LIVE_FRAME = 6


@dataclass
class Parts:
    heads: context_heads.Heads
    glance: Array
    cnn: keras.Model
    losses: list[float] = field(default_factory=list)
    held_out_losses: list[float] = field(default_factory=list)


def train(
    frames: Sequence[Sample],
    photos: Sequence[Sample],
    out: Path,
    seed: int,
    epochs: int = EPOCHS,
    styles: Sequence[Style] = TRAINING_STYLES,
) -> Manifest:
    """Cross-validates over groups to set the fusion and threshold, then trains on everything."""
    require_both_classes(frames, "the data")
    fold_of = _folds(frames) | _folds(photos)
    for fold in range(FOLDS):
        if len({each.spoof for each in frames if fold_of[each.group] != fold}) < 2:
            raise BadDataset(
                "The threshold is set on cameras that training left out, so live and spoof "
                "pictures must each come from at least two sites, subfolders or videos."
            )
    random = np.random.default_rng(seed)
    count = _GENERATED_PER_LIVE_FRAME * sum(not each.spoof for each in frames)
    samples = chain(
        varied(frames, photos, random),
        generated(frames, photos, styles, count, random),
        close_ups(frames, photos, random),
        selfies(frames, photos, styles, np.random.default_rng([seed, 1])),
    )
    table = tabulate(
        tqdm(samples, "Making samples", unit="", disable=None),
        TEXTURE_CROP,
        CONTEXT_CROP,
        Backbone.load(CONTEXT_CROP.size, BLOCKS),
    )
    small = Backbone.load(glance.SIZE, glance.BLOCKS)
    glances = np.array([*map(small, tqdm(table.wide_crops, "Glancing", unit="", disable=None))])
    folds = np.array([fold_of[group] for group in table.groups])
    return _train_on(table, glances, folds, out, seed, epochs)


def _train_on(
    table: Table, glances: Array, folds: Array, out: Path, seed: int, epochs: int
) -> Manifest:
    held_out = {part: np.zeros(len(folds)) for part in ("context", "texture")}
    guesses, curves = np.zeros(len(folds)), []
    for fold in np.unique(folds):
        left_out = folds == fold
        parts = _fit(table, glances, ~left_out, epochs, seed, f"Fold {fold + 1} of {FOLDS}")
        by_head = context_heads.logits(parts.heads, table.features[left_out])
        held_out["context"][left_out] = by_head.max(axis=1)
        held_out["texture"][left_out] = texture.logits(parts.cnn, table.crops[left_out])
        guesses[left_out] = (glances[left_out] @ parts.glance.T).max(axis=1)
        curves.append(parts.held_out_losses)
    parts = _fit(table, glances, folds >= 0, epochs, seed, "Final fit")

    recorded = table.origins == RECORDED
    logits, spoof = {part: each[recorded] for part, each in held_out.items()}, table.spoof[recorded]
    weights, bias = fit_fusion(held_out, table.spoof, _fusion_say(table))
    scores, guessed = (
        weights["context"] * context + weights["texture"] * held_out["texture"] + bias
        for context in (held_out["context"], guesses)
    )
    threshold = choose_threshold(sigmoid(scores[recorded]), spoof)
    boundary = logit(threshold)
    margin = glance.choose_margin(guessed[table.spoof & (scores >= boundary)] - boundary)
    served = np.where(guessed + margin < boundary, guessed, scores)
    alone = {part: choose_threshold(each, spoof) for part, each in logits.items()}
    manifest = Manifest(
        architecture="default",
        threshold=threshold,
        crops={"context": asdict(CONTEXT_CROP), "texture": asdict(TEXTURE_CROP)},
        weights=weights,
        bias=bias,
        blocks=BLOCKS,
        glance={"size": glance.SIZE, "blocks": glance.BLOCKS, "margin": margin},
        alone=alone,
        curves={"training": parts.losses, "left-out sites": np.mean(curves, axis=0).tolist()},
        validation={
            "fused": _errors(table, served, boundary),
            **{part: _errors(table, held_out[part], alone[part]) for part in alone},
        },
    )
    heads = context_heads.remembering(parts.heads, table)
    head_file = context_heads.to_bytes(heads, **{GLANCE: parts.glance})
    manifest.write(out, {TEXTURE: to_onnx(parts.cnn), HEAD: head_file})
    return manifest


def _folds(samples: Sequence[Sample]) -> dict[str, int]:
    """Deals out the groups, those with most attacks first, so that folds are alike."""
    attacks = Counter(each.group for each in samples if each.spoof)
    groups = sorted({each.group for each in samples}, key=lambda group: (-attacks[group], group))
    return {group: index % FOLDS for index, group in enumerate(groups)}


def _fit(table: Table, glances: Array, chosen: Array, epochs: int, seed: int, title: str) -> Parts:
    keras.utils.set_random_seed(seed)
    heads = context_heads.fit(table, chosen, len(BLOCKS))
    imitation = glance.fit(glances[chosen], context_heads.logits(heads, table.features[chosen]))
    parts = Parts(heads, imitation, mobilenet.pretrained(TEXTURE_CROP.size))
    rows, watched = np.flatnonzero(chosen), ~chosen & (table.origins == RECORDED)

    def record(loss: float) -> None:
        parts.losses.append(loss)
        if watched.any():
            logits = texture.logits(parts.cnn, table.crops[watched])
            losses = np.logaddexp(0, logits) - table.spoof[watched] * logits
            parts.held_out_losses.append(float(losses.mean()))

    with tqdm(desc=title, total=epochs * texture.batches(len(rows)), unit="", disable=None) as bar:
        texture.fit(
            parts.cnn,
            table.wide_crops,
            table.spoof,
            rows,
            epochs=epochs,
            rate=_RATE,
            seed=seed,
            on_batch=lambda loss: bar.update(),
            on_epoch=record,
        )
    return parts


def _fusion_say(table: Table) -> Array:
    """Recorded frames decide most. The rest keep the fusion from resting on a few cameras."""
    return np.where(table.origins == RECORDED, 1.0, 0.15)


def _errors(table: Table, scores: Array, threshold: float) -> dict[str, Any]:
    wrong, spoof = (scores >= threshold) != table.spoof, table.spoof
    recorded = table.origins == RECORDED
    return {
        "apcer": float(wrong[recorded & spoof].mean()),
        "bpcer": float(wrong[recorded & ~spoof].mean()),
        "eer": equal_error_rate(scores[recorded & ~spoof], scores[recorded & spoof]),
        "errors_by_origin": {
            str(origin): float(wrong[table.origins == origin].mean())
            for origin in np.unique(table.origins[~recorded])
        },
    }
