"""Trains the texture CNN on cached crops."""

import math
from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from ml.arrays import Array
from ml.resize import crop_square

BATCH = 32
_WARM_UP = 0.1
_LABEL_SMOOTHING = 0.02
_CLOSEST = 0.63


def fit(
    model: keras.Model,
    crops: Array,
    targets: Array,
    rows: Array,
    *,
    epochs: int,
    rate: float,
    seed: int,
    on_batch: Callable[[float], object],
    on_epoch: Callable[[float], object] = lambda loss: None,
) -> None:
    """Learns from random parts of wide `crops`.

    `targets` are chances of an attack; only `rows` are used. Callbacks are given the loss.
    """
    tf.config.experimental.enable_op_determinism()
    random, steps = np.random.default_rng(seed), batches(len(rows))
    warm = math.ceil(_WARM_UP * epochs * steps)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, max(epochs * steps - warm, 1), warmup_target=rate, warmup_steps=warm
    )
    model.compile(
        keras.optimizers.Adam(schedule, global_clipnorm=1.0),
        keras.losses.BinaryCrossentropy(from_logits=True, label_smoothing=_LABEL_SMOOTHING),
        jit_compile=False,  # XLA's depthwise convolutions are eight times slower on a CPU.
    )
    for _ in range(epochs):
        losses = []
        for batch in np.resize(random.permutation(rows), (steps, BATCH)):
            model.reset_metrics()
            losses.append(
                float(
                    model.train_on_batch(
                        _jittered(crops[batch], model.input_shape[1], random), targets[batch]
                    )
                )
            )
            on_batch(losses[-1])
        on_epoch(float(np.mean(losses)))


def batches(rows: int) -> int:
    return math.ceil(rows / BATCH)


def logits(model: keras.Model, crops: Array) -> Array:
    return np.asarray(model.predict(crops, batch_size=BATCH, verbose=0)[:, 0])


def _jittered(crops: Array, size: int, random: np.random.Generator) -> Array:
    """Cheap changes, so that the CNN can't learn the scenes by heart."""
    count, side = crops.shape[:2]
    centres = random.normal(side / 2, 0.06 * side, (count, 2)).tolist()
    spans = random.uniform(_CLOSEST * side, side, count).tolist()
    cuts = np.array(
        [
            crop_square(crop, x, y, span, size)
            for crop, (x, y), span in zip(crops, centres, spans, strict=True)
        ]
    )
    cuts = cuts[:, :, ::-1] if random.random() < 0.5 else cuts
    gains = np.exp(
        random.normal(0, 0.1, (count, 1, 1, 1)) + random.normal(0, 0.04, (count, 1, 1, 3))
    )
    return np.asarray(np.minimum(cuts * gains.astype(np.float32), 255))
