"""The two linear heads of the context model.

One head that learns both recorded and generated attacks does worse on each than two do, so each
kind leads one head, and the higher logit counts.
"""

from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from ml.arrays import Array
from ml.gate.manifest import HEADS
from ml.training.head import Head
from ml.training.samples import RECORDED, Table

Heads = dict[str, Head]
RECAPTURE, HELD_UP = HEADS
_RIDGE = {RECAPTURE: 4000.0, HELD_UP: 500.0}


def fit(table: Table, chosen: Array, blocks: int) -> Heads:
    features = table.features[chosen]
    # The mean patch token tells one room from another, so the head with few rooms goes without.
    class_tokens = np.arange(features.shape[1]) // (features.shape[1] // (2 * blocks)) % 2 == 0
    used = {RECAPTURE: class_tokens, HELD_UP: np.ones_like(class_tokens)}
    blanks = {name: Head.blank(features, _RIDGE[name], used[name]) for name in HEADS}
    return refit(blanks, table, offset=0, weight=chosen)


def refit(heads: Heads, table: Table, offset: Array | float, weight: Array) -> Heads:
    return {
        name: head.refit(table.features, table.spoof, offset, weight * _say(name, table))
        for name, head in heads.items()
    }


def remembering(heads: Heads, table: Table) -> Heads:
    return {
        name: head.remembering(table.features, _say(name, table)) for name, head in heads.items()
    }


def logits(heads: Heads, features: Array) -> Array:
    """A column for each head."""
    return np.column_stack([features @ head.weights for head in heads.values()])


def to_bytes(heads: Heads, **more: Array) -> bytes:
    parts = {
        f"{name}.{part}": value
        for name, head in heads.items()
        for part, value in asdict(head).items()
    }
    return save({name: np.ascontiguousarray(value) for name, value in (parts | more).items()})


def read(path: Path) -> Heads:
    tensors = load_file(path)
    return {
        name: Head(*(tensors[f"{name}.{part.name}"] for part in fields(Head))) for name in HEADS
    }


def _say(name: str, table: Table) -> Array:
    """How much each sample counts for one head."""
    if name == HELD_UP:
        return np.asarray(table.generated | ~table.spoof, float)
    recorded = np.where(table.origins == RECORDED, 2, 1) * np.where(table.spoof, 1.5, 1)
    return np.where(table.generated, 0.15, recorded)
