"""From labelled frames to the varied samples that both parts of the default gate learn from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ml.arrays import Array
from ml.datasets import BadDataset, Example
from ml.gate.context import Backbone
from ml.gate.crops import Crop
from ml.locate import Locator, Sighting
from ml.synthesis.attacks import held_up
from ml.synthesis.backdrops import elsewhere
from ml.synthesis.camera import front_camera, refilmed
from ml.synthesis.media import Style
from ml.synthesis.scene import Random, Scene

Item = TypeVar("Item")

# What a sample is. A generated attack has the name of its style instead.
RECORDED, VARIED, PHOTO, CLOSE_UP, SELFIE = "recorded", "varied", "photo", "close_up", "selfie"
_FRAME_SHAPES = (9 / 16, 9 / 16, 3 / 4, 4 / 3, 16 / 9)  # Width over height.


@dataclass(frozen=True)
class Sample:
    scene: Scene
    spoof: bool
    group: str
    origin: str = RECORDED


@dataclass(frozen=True)
class Table:
    """Samples as the networks take them, one row each."""

    crops: Array
    wide_crops: Array  # The context model's, from which training cuts the CNN's at random.
    features: Array
    spoof: Array
    groups: Array
    origins: Array

    @property
    def generated(self) -> Array:
        return ~np.isin(self.origins, (RECORDED, VARIED, PHOTO, CLOSE_UP, SELFIE))


def locate(examples: Iterable[Example], locator: Locator, origin: str = RECORDED) -> list[Sample]:
    """Only faces that would reach the gate when served."""
    return [
        Sample(Scene(found.image, found.face).compact(), example.spoof, example.group, origin)
        for example in examples
        if isinstance(found := locator.locate(example.image), Sighting)
    ]


def require_both_classes(samples: Sequence[Sample], where: str) -> None:
    for spoof, name in ((False, "live"), (True, "spoof")):
        if not any(sample.spoof == spoof for sample in samples):
            raise BadDataset(f"There is no {name} picture with a usable face in {where}.")


def varied(frames: Sequence[Sample], photos: Sequence[Sample], random: Random) -> Iterator[Sample]:
    """Each frame as it is and in other light; live ones, which are fewer, in other rooms too."""
    rooms = _live_by_group(frames)
    every_room = [scene for scenes in rooms.values() for scene in scenes]
    for sample in frames:
        scenes = [sample.scene] * (2 if sample.spoof else 3)
        if not sample.spoof:
            scenes += [
                elsewhere(sample.scene, _pick(rooms[sample.group], random), random) for _ in "ab"
            ]
        yield sample
        yield from (
            replace(sample, scene=_reframed(scene, random), origin=VARIED) for scene in scenes
        )
    for photo in photos:
        yield photo
        for scene in (photo.scene, elsewhere(photo.scene, _pick(every_room, random), random)):
            yield replace(photo, scene=_reframed(scene, random), origin=VARIED)


def generated(
    frames: Sequence[Sample],
    photos: Sequence[Sample],
    styles: Sequence[Style],
    count: int,
    random: Random,
) -> Iterator[Sample]:
    """Attacks. Photos are in both classes, so that looking like a photograph is no cue.

    An attack uses frames of one group only, so leaving the group out leaves all of them out.
    """
    rooms = _live_by_group(frames)
    for _ in range(count):
        group, style = _pick(sorted(rooms), random), _pick(styles, random)
        portrait, holder = _pick(rooms[group], random), _pick(rooms[group], random)
        if photos and random.random() < 0.6:
            portrait = _pick(photos, random).scene
        if random.random() < 0.25:
            holder = elsewhere(holder, holder, random)
        attack = held_up(style(portrait, random), holder, random)
        attack = _reframed(attack, random)
        if random.random() < 0.2:
            attack = _close(attack, random)
        yield Sample(attack, True, group, style.__name__)


def close_ups(
    frames: Sequence[Sample], photos: Sequence[Sample], random: Random
) -> Iterator[Sample]:
    """Faces that fill the frame, as on a phone. Attacks too, or coming close would be a way in."""
    for sample in (*frames, *frames, *photos):
        scene = refilmed(sample.scene, random) if random.random() < 0.7 else sample.scene
        yield replace(sample, scene=_close(scene, random), origin=CLOSE_UP)


def selfies(
    frames: Sequence[Sample], photos: Sequence[Sample], styles: Sequence[Style], random: Random
) -> Iterator[Sample]:
    """Close-ups from a phone. Among webcam frames, only a screen is that smooth and pale."""
    live = [sample for sample in frames if not sample.spoof]
    for sample in (*frames, *live, *photos):
        scene = sample.scene
        if not sample.spoof and random.random() < 0.5:
            scene = elsewhere(scene, scene, random)
        yield replace(sample, scene=_close(front_camera(scene, random), random), origin=SELFIE)
    for attack in generated(frames, photos, styles, len(live), random):
        yield replace(attack, scene=front_camera(attack.scene, random))


def tabulate(samples: Iterable[Sample], crop: Crop, wide_crop: Crop, backbone: Backbone) -> Table:
    rows = [
        (crop(each.scene), wide, backbone(wide), each.spoof, each.group, each.origin)
        for each in samples
        for wide in [wide_crop(each.scene)]
    ]
    return Table(*map(np.array, zip(*rows, strict=True)))


def _reframed(scene: Scene, random: Random) -> Scene:
    """Refilmed, with the box as far off as a detector's. Some are so close that no edge shows."""
    scene = refilmed(scene, random)
    face = scene.face
    dx, dy = random.normal(0, 0.05 * face.size, 2).tolist()
    zoom = random.uniform(0.65, 0.85) if random.random() < 0.2 else random.uniform(0.85, 1.15)
    return Scene(scene.image, replace(face, x=face.x + dx, y=face.y + dy, size=zoom * face.size))


def _close(scene: Scene, random: Random) -> Scene:
    shape, half = _pick(_FRAME_SHAPES, random), random.uniform(0.58, 1.0)
    sides, tall = half * max(shape, 1), half / min(shape, 1)
    return scene.window(sides, tall, tall)


def _live_by_group(frames: Sequence[Sample]) -> dict[str, list[Scene]]:
    groups = defaultdict(list)
    for sample in frames:
        if not sample.spoof:
            groups[sample.group].append(sample.scene)
    return groups


def _pick(items: Sequence[Item], random: Random) -> Item:
    return items[int(random.integers(len(items)))]
