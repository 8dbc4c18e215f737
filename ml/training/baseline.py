"""The `baseline` architecture: a small CNN from scratch on a tight crop, as the paper has it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import cv2
import keras
import numpy as np
from keras import layers
from tqdm import tqdm

from ml.arrays import Array, Image
from ml.datasets import BadDataset
from ml.gate.crops import Crop
from ml.gate.manifest import TEXTURE, Manifest
from ml.synthesis.paint import to_image
from ml.synthesis.scene import Random
from ml.training.calibration import choose_threshold
from ml.training.export import to_onnx
from ml.training.samples import Sample, require_both_classes

CROP = Crop(span=1.1, size=128)
BATCH = 32
EPOCHS = 25
_PATIENCE = 5


def build() -> keras.Model:
    images = keras.Input((CROP.size, CROP.size, 3))
    x = layers.Rescaling(1 / 255)(images)
    for filters in (16, 32, 32, 64, 64):
        x = layers.MaxPooling2D()(layers.Conv2D(filters, 3, padding="same", activation="relu")(x))
    x = layers.Flatten()(x)
    for units in (128, 32):
        x = layers.Dense(units, activation="relu")(x)
    model = keras.Model(images, layers.Dense(1, activation="sigmoid")(x))
    model.compile(keras.optimizers.Adam(0.001), "binary_crossentropy", metrics=["accuracy"])
    return model


def train(
    training: Sequence[Sample],
    validation: Sequence[Sample],
    out: Path,
    seed: int,
    epochs: int = EPOCHS,
) -> Manifest:
    require_both_classes(training, "the train folder")
    require_both_classes(validation, "the validation folder")
    if shared := {each.group for each in training} & {each.group for each in validation}:
        raise BadDataset(f"{min(shared)} is in both train and validation. Keep it in one.")
    keras.utils.set_random_seed(seed)
    model, (crops, spoof) = build(), _arrays(validation)
    with tqdm(total=epochs, desc="Training", unit="epoch", disable=None) as bar:
        history = model.fit(
            _batches(*_arrays(training), np.random.default_rng(seed)),
            steps_per_epoch=math.ceil(len(training) / BATCH),
            epochs=epochs,
            validation_data=(crops, spoof),
            callbacks=[
                keras.callbacks.EarlyStopping(patience=_PATIENCE, restore_best_weights=True),
                keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: bar.update()),
            ],
            shuffle=False,
            verbose=0,
        ).history
    manifest = Manifest(
        architecture="baseline",
        threshold=choose_threshold(model.predict(crops, verbose=0)[:, 0], spoof),
        crops={"texture": asdict(CROP)},
        weights={"texture": 1.0},
        curves={"training loss": history["loss"], "validation loss": history["val_loss"]},
    )
    manifest.write(out, {TEXTURE: to_onnx(model)})
    return manifest


def augment(crop: Image, random: Random) -> Image:
    centre = (CROP.size / 2, CROP.size / 2)
    turn = cv2.getRotationMatrix2D(centre, random.uniform(-45, 45), random.uniform(0.9, 1.25))
    crop = cv2.warpAffine(crop, turn, crop.shape[:2], borderMode=cv2.BORDER_REFLECT)
    if random.random() < 0.5:
        crop = cv2.GaussianBlur(crop, (0, 0), 0.5)
    if random.random() < 0.5:
        crop = to_image(crop + 0.05 * 255 * random.standard_normal(crop.shape, dtype=np.float32))
    return crop


def _arrays(samples: Sequence[Sample]) -> tuple[Array, Array]:
    return np.array([CROP(each.scene) for each in samples]), np.array(
        [each.spoof for each in samples]
    )


def _batches(crops: Array, spoof: Array, random: Random) -> Iterator[tuple[Array, Array]]:
    while True:
        order = random.permutation(len(crops))
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            yield np.array([augment(crop, random) for crop in crops[rows]], np.float32), spoof[rows]
