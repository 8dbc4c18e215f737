"""Labelled frames from folders of images and videos.

A file is live if it lies under a folder named `live` or `real`, and an attack under `spoof` or
`attack`. That covers our own layout and Idiap's Replay-Attack.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
from tqdm import tqdm

from ml.arrays import Image
from ml.decode import BadImage
from ml.image_files import files_under, read_image

FRAMES_PER_VIDEO = 12
_CLASSES = {"live": False, "real": False, "spoof": True, "attack": True}
_SPLITS = {"train": "train", "validation": "validation", "devel": "validation", "test": "test"}
_VIDEOS = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm"}
_NOTES = {".csv", ".face", ".json", ".md", ".npy", ".txt", ".xml"}
_REPLAY_ATTACK_NAME = re.compile(r"(?:attack_(?P<kind>[a-z]+)_)?(?P<person>client\d+)_")


class BadDataset(ValueError):
    """The data can't be used. The message says what to change."""


@dataclass(frozen=True)
class Example:
    image: Image
    spoof: bool
    group: str  # A site, person or recording. Frames of one group are near-copies.
    kind: str = ""  # Of attack.
    split: str = "train"


def read_examples(
    folder: Path,
    splits: Collection[str] = ("train", "validation", "test"),
    on_unreadable: Callable[[Path, bool], None] | None = None,
) -> Iterator[Example]:
    """Files outside any folder named for a split count as `train`.

    A file that can't be read raises BadDataset, unless `on_unreadable` takes its path and label.
    """
    labelled = [(path, _label(path.relative_to(folder))) for path in _media_in(folder)]
    chosen = [(path, label) for path, label in labelled if label and label[-1] in splits]
    if not chosen:
        raise BadDataset(f"{folder} has no images or videos in folders named live or spoof.")
    for path, label in tqdm(chosen, "Reading", unit="file", disable=None):
        try:
            for image in read_frames(path):
                yield Example(image, *label)
        except BadImage as error:
            if on_unreadable is None:
                raise BadDataset(f"{path}: {error}") from error
            on_unreadable(path, label[0])


def read_photos(folder: Path) -> Iterator[Example]:
    """Ordinary photos of people, which count as live. Each subfolder is one person."""
    for path in tqdm(_media_in(folder), "Reading photos", unit="file", disable=None):
        try:
            yield Example(read_image(path), False, f"photos/{path.relative_to(folder).parts[0]}")
        except BadImage as error:
            raise BadDataset(f"{path}: {error}") from error


def _media_in(folder: Path) -> list[Path]:
    try:
        return [path for path in files_under(folder) if path.suffix.lower() not in _NOTES]
    except OSError as error:
        raise BadDataset(f"Can't read {error.filename}: {error.strerror}.") from error


def read_frames(path: Path, most: int = FRAMES_PER_VIDEO) -> list[Image]:
    """An image, or frames spread evenly over a video."""
    if path.suffix.lower() not in _VIDEOS:
        return [read_image(path)]
    video = cv2.VideoCapture(str(path.resolve()))
    frames: list[Image] = []
    step, index = 1, 0
    # Browsers record WebM without a frame count, so the spacing is found while reading.
    while video.grab():
        if index % step == 0:
            frames.append(cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2RGB))
        if len(frames) > 2 * most:
            frames, step = frames[::2], 2 * step
        index += 1
    if not frames:
        raise BadImage("not_an_image", "The file is not a video that can be read.")
    count = min(most, len(frames))
    return [frames[place * len(frames) // count] for place in range(count)]


def _label(path: Path) -> tuple[bool, str, str, str] | None:
    """`spoof`, `group`, `kind` and `split`, from SPLIT/SITE/CLASS/SUBFOLDER/FILE."""
    folders = path.parts[:-1]
    classes = [index for index, name in enumerate(folders) if name.lower() in _CLASSES]
    if not classes:
        return None
    above, (name, *below) = folders[: classes[-1]], folders[classes[-1] :]
    spoof = _CLASSES[name.lower()]
    split = next((_SPLITS[part.lower()] for part in above if part.lower() in _SPLITS), "train")
    kind = below[0] if spoof and below else ""
    if replay := _REPLAY_ATTACK_NAME.match(path.name):
        return spoof, replay["person"], replay["kind"] or kind, split
    if site := [part for part in above if part.lower() not in _SPLITS | _CLASSES]:
        return spoof, "/".join(site), kind, split
    recording = path if path.suffix.lower() in _VIDEOS else path.parent
    return spoof, recording.as_posix(), kind, split
