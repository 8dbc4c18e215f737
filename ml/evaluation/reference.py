"""A fixed set, made of the public-domain portraits, that no label of an operator's can touch."""

from dataclasses import replace

import cv2
import numpy as np

from ml.datasets import Example
from ml.decode import decode
from ml.detect import Detector
from ml.portraits import COLLINS, HOPPER
from ml.synthesis.attacks import held_up
from ml.synthesis.backdrops import elsewhere
from ml.synthesis.camera import refilmed
from ml.synthesis.media import TRAINING_STYLES, UNSEEN_STYLES
from ml.synthesis.scene import Scene

_ROUNDS = 3


def portrait_scenes() -> dict[str, Scene]:
    detector = Detector.load()
    images = {path.stem: decode(path.read_bytes()) for path in (COLLINS, HOPPER)}
    return {name: Scene(image, detector.find(image)[0]).compact() for name, image in images.items()}


def reference_examples() -> list[Example]:
    random, examples = np.random.default_rng(30107), []
    for name, portrait in portrait_scenes().items():
        # Out of focus, so that the portrait's own face is not found behind the attack.
        holder = replace(portrait, image=cv2.GaussianBlur(portrait.image, (0, 0), 18))
        for index, style in enumerate((TRAINING_STYLES + UNSEEN_STYLES) * _ROUNDS):
            live = elsewhere(portrait, portrait, random) if index % 2 else portrait
            attack = held_up(style(portrait, random), holder, random)
            examples.append(Example(refilmed(live, random).image, False, name))
            examples.append(Example(refilmed(attack, random).image, True, name, style.__name__))
    return examples
