"""Small datasets on disk, generated from the public-domain portraits."""

from functools import cache

import cv2

from ml.evaluation.reference import reference_examples
from tests import pictures


@cache
def frames(spoof):
    return [example.image for example in reference_examples() if example.spoof == spoof]


def write_images(folder, images):
    folder.mkdir(parents=True, exist_ok=True)
    for index, image in enumerate(images):
        (folder / f"{index}.jpg").write_bytes(pictures.encode(image))


def write_video(path, images):
    path.parent.mkdir(parents=True, exist_ok=True)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 25, images[0].shape[1::-1])
    for image in images:
        video.write(image[..., ::-1])
    video.release()


def write_sites(folder, sites, each=2):
    for index, site in enumerate(sites):
        chosen = slice(index * each, (index + 1) * each)
        write_images(folder / site / "live", frames(False)[chosen])
        write_images(folder / site / "spoof" / "print", frames(True)[chosen])
    return folder


def write_replay_attack(folder):
    for index, split in enumerate(("train", "devel", "test")):
        person, live, attack = (
            f"client{index:03}_session01",
            frames(False)[index],
            frames(True)[index],
        )
        write_video(
            folder / split / "real" / f"{person}_webcam_authenticate_adverse_1.mov", [live] * 4
        )
        for support, kind in (("fixed", "print"), ("hand", "mobile")):
            name = f"attack_{kind}_{person}_highdef_photo_adverse.mov"
            write_video(folder / split / "attack" / support / name, [attack] * 2)
    return folder
