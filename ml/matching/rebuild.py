"""Rebuilds what ships with the embedders: `python -m ml.matching.rebuild LFW`.

LFW holds `fit/`, with a subfolder for each person, and `other-people.npy`, with one dlib embedding
for each of many further people.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ml.arrays import Array
from ml.image_files import read_image
from ml.locate import Locator
from ml.matching import strangers
from ml.matching.calibration import SHIPPED, measure_thresholds
from ml.matching.chips import DLIB_LAYOUT
from ml.matching.embedders import RECIPES, Embedder
from ml.matching.people import Person, central_face, embed_people, list_people
from ml.matching.rates import DEFAULT_RATE, LOWEST_RATE
from ml.matching.scoring import Scorer
from ml.matching.trials import run_trials
from ml.metrics import threshold_at_false_accepts
from ml.networks import resnet
from ml.networks.quantize import activation_ranges
from ml.networks.sources import RESNET

_AMPLE_ROOM_QUANTILE = 0.75
_SCATTER_RATES = (DEFAULT_RATE, 1e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lfw", type=Path)
    parser.add_argument("--sface", type=Path, metavar="FOLDER", help="use these SFace weights")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    photos, locator = list_people(options.lfw / "fit"), Locator.load()
    write_ranges(photos, locator)
    # Strangers made SFace no better, so it has none.
    crowds = {"dlib": strangers.invent(np.load(options.lfw / "other-people.npy"), options.seed)}
    for name in RECIPES:
        people = embed_people(photos, locator, Embedder.load(name, options.sface))
        write_calibration(name, people, crowds.get(name), SHIPPED)


def write_ranges(photos: Mapping[str, Sequence[Path]], locator: Locator) -> None:
    sightings = (central_face(locator, read_image(paths[0])) for paths in photos.values())
    chips = [DLIB_LAYOUT.cut(sighting)[None] for sighting in sightings if sighting]
    ranges = activation_ranges(resnet.float_graph(RESNET.fetch()), chips)
    _write_json(resnet.RANGES, {name: np.round(each, 3).tolist() for name, each in ranges.items()})


def write_calibration(name: str, people: list[Person], crowd: Array | None, folder: Path) -> None:
    scorer, crowd_file = Scorer(RECIPES[name].angular), None
    if crowd is not None:
        crowd, crowd_file = crowd.astype(np.float16), f"{name}-strangers.npy"
        np.save(folder / crowd_file, crowd)
        model = strangers.Strangers(crowd.astype(np.float32))
        room = model.room(np.concatenate([person.embeddings for person in people]))
        ample = round(float(np.quantile(room, _AMPLE_ROOM_QUANTILE)), 4)
        scorer = replace(scorer, strangers=model, ample_room=ample)
    scorer = replace(scorer, scatter_weight=_scatter_weight(scorer, people))
    thresholds = measure_thresholds(scorer, people, LOWEST_RATE)
    saved = {
        "strangers": crowd_file,
        "ample_room": scorer.ample_room,
        "scatter_weight": scorer.scatter_weight,
        "thresholds": [(rate, round(threshold, 4)) for rate, threshold in thresholds],
    }
    _write_json(folder / f"{name}.json", saved)


def _scatter_weight(scorer: Scorer, people: list[Person]) -> float:
    """The least weight at which three photos a side need no tighter a threshold than one does."""

    def thresholds(weight: float, photos: int) -> Array:
        trials = run_trials(replace(scorer, scatter_weight=weight), people, photos, photos)
        scores = trials.impostor_distances()
        return np.array([threshold_at_false_accepts(scores, rate) for rate in _SCATTER_RATES])

    single = thresholds(0, 1)
    return next(step / 100 for step in range(200) if all(thresholds(step / 100, 3) >= single))


def _write_json(path: Path, fields: Mapping[str, object]) -> None:
    lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
