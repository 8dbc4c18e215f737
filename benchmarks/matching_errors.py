"""The figures of docs/matching.md that `facegate evaluate_matching` does not give.

python -m benchmarks.matching_errors DATA [--embedder sface --folder FOLDER] [--peer]
"""

import argparse
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import dlib
import numpy as np

from ml.image_files import read_image
from ml.locate import Locator
from ml.match import Matcher
from ml.matching.embedders import DIMENSIONS, RECIPES
from ml.matching.evaluation import count_errors
from ml.matching.people import Person, embed_people, list_people
from ml.matching.scoring import Scorer
from ml.matching.trials import run_trials
from ml.networks import resnet
from ml.networks.runtime import Network
from ml.networks.sources import LANDMARKS, RESNET

PEER_THRESHOLD = 0.6
MIXES = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--embedder", choices=RECIPES, default="dlib")
    parser.add_argument("--folder", type=Path, help="holds the embedder's weights")
    parser.add_argument("--peer", action="store_true", help="measure face_recognition instead")
    options = parser.parse_args()
    if options.peer:
        peer(options.data)
        return
    matcher, locator = Matcher.load(options.embedder, options.folder), Locator.load()
    people = embed_people(list_people(options.data / "lfw/test"), locator, matcher.embedder)
    for enrolled, offered in itertools.combinations_with_replacement(range(5, 0, -1), 2):
        show(matcher.calibration.scorer, matcher.threshold, people, enrolled, offered)
    mixed_sets(matcher, people)
    head_turns(matcher, locator, options.data / "head-turns")


def show(
    scorer: Scorer, threshold: float, people: Sequence[Person], enrolled: int, offered: int
) -> None:
    errors = count_errors(run_trials(scorer, people, enrolled, offered), threshold, people)
    refused = "-" if errors.fnmr is None else f"{errors.fnmr:.1%} of {errors.genuine_trials}"
    print(f"{enrolled} against {offered}: fmr {errors.fmr:.2e}, fnmr {refused}")


def mixed_sets(matcher: Matcher, people: Sequence[Person]) -> None:
    random = np.random.default_rng(0)
    faces = [person.embeddings for person in people if len(person.embeddings)]
    for size in range(2, 6):
        own = [
            matcher.one_person(np.array(photos))
            for each in faces
            for photos in itertools.combinations(each, size)
        ]
        mixed: list[bool] = []
        while len(mixed) < MIXES:
            host, guest = (faces[i] for i in random.choice(len(faces), 2, replace=False))
            if len(host) >= size - 1:
                photos = np.vstack([host[: size - 1], random.choice(guest)])
                mixed.append(matcher.one_person(photos))
        print(
            f"{size} photos: {1 - np.mean(own):.1%} of {len(own)} sets of one person refused, "
            f"{sum(mixed)} of {MIXES} with a stranger let through"
        )


def head_turns(matcher: Matcher, locator: Locator, folder: Path) -> None:
    """Each photo of the first sitting against each of the second, pan and tilt within 15°."""
    near = re.compile(r"pan.(00|15)_tilt.(00|15)")
    sittings = []
    for series in ("series-1", "series-2"):
        photos = {
            name: [path for path in paths if series in path.parts and near.match(path.name)]
            for name, paths in list_people(folder).items()
        }
        people = embed_people(photos, locator, matcher.embedder)
        print(f"head-turns, {series}: {sum(p.failures.total() for p in people)} with no face")
        sittings.append([(p.name, row[None]) for p in people for row in p.embeddings])
    matches: dict[bool, list[bool]] = {True: [], False: []}
    for (one, enrolled), (other, offered) in itertools.product(*sittings):
        distance = matcher.distance(matcher.template(enrolled), offered)
        matches[one == other].append(distance <= matcher.threshold)
    print(
        f"head-turns: {matches[True].count(False)} of {len(matches[True])} true users refused, "
        f"{sum(matches[False])} of {len(matches[False])} strangers matched"
    )


def peer(data: Path) -> None:
    """face_recognition's default steps, with dlib's ResNet on the equal but faster float graph."""
    detector, predictor = (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(str(LANDMARKS.fetch())),
    )
    network = Network(resnet.float_graph(RESNET.fetch()))
    for name in ("lfw/test", "london"):
        people, faceless = [], 0
        for person, paths in list_people(data / name).items():
            rows = []
            for image in map(read_image, paths):
                centre = dlib.point(image.shape[1] // 2, image.shape[0] // 2)
                if boxes := detector(image, 1):
                    box = min(boxes, key=lambda box: dlib.length(box.center() - centre))
                    rows.append(network(dlib.get_face_chip(image, predictor(image, box))[None]))
            faceless += len(paths) - len(rows)
            embeddings = np.array(rows, np.float32).reshape(-1, DIMENSIONS)
            people.append(Person(person, embeddings, np.ones(len(rows), bool)))
        print(f"{name}: {faceless} with no face")
        show(Scorer(angular=False), PEER_THRESHOLD, people, 1, 1)


if __name__ == "__main__":
    main()
