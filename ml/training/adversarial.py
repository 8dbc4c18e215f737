"""The fast gradient sign method (Goodfellow, Shlens and Szegedy, 2015) against the CNN."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import tensorflow as tf

from ml.datasets import Example
from ml.gate.manifest import TEXTURE
from ml.locate import Sighting
from ml.pipeline import Pipeline
from ml.resize import window
from ml.synthesis.paint import to_image
from ml.training import baseline, mobilenet
from ml.training.export import load_weights

STRENGTHS = (2, 8)  # In levels of 255.


def fgsm_apcer(
    pipeline: Pipeline, folder: Path, examples: Iterable[Example]
) -> dict[str, dict[str, float]]:
    """Attacks accepted by the CNN alone and by the whole gate, at each strength.

    The attacker is given the best case: the CNN gets the noise exactly, after cropping. The
    context model gets it scaled into the frame.
    """
    gate, manifest = pipeline.gate, pipeline.gate.manifest
    crop = gate.texture_crop
    cnn = mobilenet.build(crop.size) if gate.context else baseline.build()
    load_weights(cnn, folder / TEXTURE)
    cnn.layers[-1].activation = None  # A saturated sigmoid has no gradient.

    @tf.function
    def slope(pixels: tf.Tensor) -> tf.Tensor:
        return tf.gradients(cnn(pixels), pixels)[0]

    accepted: dict[int, list[tuple[bool, bool]]] = {strength: [] for strength in STRENGTHS}
    for example in examples:
        found = pipeline.locator.locate(example.image) if example.spoof else None
        if not isinstance(found, Sighting):
            continue
        pixels, face = crop(found).astype(np.float32), found.face
        towards_live = -np.sign(slope(pixels[None]).numpy()[0])
        rows, columns = window(found.image, face.x, face.y, crop.span * face.size)
        for strength, outcomes in accepted.items():
            frame = found.image.astype(np.float32)
            size = frame[rows, columns].shape[1::-1]
            frame[rows, columns] += strength * cv2.resize(
                towards_live, size, interpolation=cv2.INTER_NEAREST
            )
            texture = gate.texture(to_image(pixels + strength * towards_live)[None]).item()
            logits = gate.with_context(replace(found, image=to_image(frame)), texture)
            fused = gate.combine(logits) < gate.threshold
            outcomes.append(
                (logits["texture"] < manifest.alone["texture"] if gate.context else fused, fused)
            )
    return {
        f"{strength}/255": dict(
            zip(("texture", "fused"), np.mean(outcomes, axis=0).tolist(), strict=True)
        )
        for strength, outcomes in accepted.items()
        if outcomes
    }
