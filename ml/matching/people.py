"""Reads a folder that holds one subfolder of photos for each person."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ml.arrays import Array, Image
from ml.decode import BadImage
from ml.image_files import entries, files_under, read_image
from ml.locate import Locator, Sighting
from ml.matching.embedders import DIMENSIONS, Embedder
from ml.pipeline import Pipeline
from ml.verdict import Verdict

MAX_PHOTOS = 10_000  # Every pair is scored, in memory.
UNREADABLE = "unreadable"


class BadFolder(ValueError):
    pass


@dataclass(frozen=True)
class Person:
    name: str
    embeddings: Array  # One row for each photo in which a face was found.
    admitted: Array  # For each row, whether the server would have let that face reach the matcher.
    failures: Counter[str] = field(default_factory=Counter)  # The other files, by cause.
    verdicts: Counter[str] = field(default_factory=Counter)  # The server's, on every photo.


def list_people(folder: Path) -> dict[str, list[Path]]:
    try:
        people = {each.name: list(files_under(each)) for each in entries(folder) if each.is_dir()}
    except OSError as error:
        raise BadFolder(f"Can't read {error.filename}: {error.strerror}.") from error
    if not people:
        raise BadFolder(f"{folder} has no subfolders. Put each person's photos in one.")
    return people


def embed_people(
    people: Mapping[str, Sequence[Path]],
    locator: Locator,
    embedder: Embedder,
    pipeline: Pipeline | None = None,
    threads: int = 1,
) -> list[Person]:
    """Embeds the most central face of each photo, however poor. `pipeline` judges the photo too."""
    if (photos := sum(map(len, people.values()))) > MAX_PHOTOS:
        raise BadFolder(f"There are {photos:,} photos, and the limit is {MAX_PHOTOS:,}.")
    embed = partial(_embed_person, locator=locator, embedder=embedder, pipeline=pipeline)
    with ThreadPoolExecutor(threads) as pool:
        embedded = pool.map(embed, people, people.values())
        return list(tqdm(embedded, "Embedding", len(people), unit=" people", disable=None))


def central_face(locator: Locator, image: Image) -> Sighting | None:
    y, x = (side / 2 for side in image.shape[:2])
    faces = locator.find(image)
    # In face widths, so that a small bystander in the middle does not win.
    face = min(faces, key=lambda face: np.hypot(face.x - x, face.y - y) / face.size, default=None)
    return locator.sight(image, face) if face else None


def _embed_person(
    name: str,
    paths: Sequence[Path],
    locator: Locator,
    embedder: Embedder,
    pipeline: Pipeline | None,
) -> Person:
    rows, admitted = [], []
    failures, verdicts = Counter[str](), Counter[str]()
    for path in paths:
        try:
            image = read_image(path)
        except BadImage:
            failures[UNREADABLE] += 1
            continue
        screening = pipeline.screen([image]) if pipeline else None
        if screening:
            verdicts[screening.verdict.value] += 1
        if not (sighting := central_face(locator, image)):
            failures[Verdict.NO_FACE.value] += 1
            continue
        rows.append(embedder([sighting])[0])
        admitted.append(
            screening is not None
            and screening.verdict == Verdict.LIVE
            and screening.sightings[0].face.overlaps(sighting.face)
        )
    embeddings = np.array(rows, np.float32).reshape(-1, DIMENSIONS)
    return Person(name, embeddings, np.array(admitted, bool), failures, verdicts)
