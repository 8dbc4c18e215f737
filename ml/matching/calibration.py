"""Turns a false-match rate into a threshold."""

import json
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ml.matching.embedders import RECIPES
from ml.matching.people import Person
from ml.matching.rates import HIGHEST_RATE, LOWEST_RATE
from ml.matching.scoring import Scorer
from ml.matching.strangers import Strangers
from ml.matching.trials import run_trials
from ml.metrics import threshold_at_false_accepts

SHIPPED = Path(__file__).with_name("shipped")
# Photos enrolled and offered. Few people have more photos than this, so they would add only noise.
_CASES = ((1, 1), (3, 1), (3, 3))
_MIN_FALSE_MATCHES = 10
_RATES = [float(f"{rate:.3g}") for rate in np.geomspace(LOWEST_RATE, HIGHEST_RATE, 31)]

Table = list[tuple[float, float]]  # A value at each false-match rate, in rising order of rate.


class TooLittleData(ValueError):
    pass


@dataclass(frozen=True)
class Calibration:
    """What ships with an embedder."""

    scorer: Scorer
    thresholds: Table
    checksum: int

    @classmethod
    def load(cls, embedder: str, folder: Path = SHIPPED) -> Self:
        text = (folder / f"{embedder}.json").read_bytes()
        saved = json.loads(text)
        strangers = None
        if saved["strangers"]:
            strangers = Strangers(np.load(folder / saved["strangers"]).astype(np.float32))
        angular = RECIPES[embedder].angular
        scorer = Scorer(angular, saved["scatter_weight"], strangers, saved["ample_room"])
        return cls(scorer, saved["thresholds"], zlib.crc32(text))

    def threshold(self, rate: float, adjustment: "Adjustment | None" = None) -> float:
        if not LOWEST_RATE <= rate <= HIGHEST_RATE:
            raise ValueError(f"The rate must be from {LOWEST_RATE:g} to {HIGHEST_RATE:g}.")
        if adjustment is None:
            return _look_up(self.thresholds, rate)
        offset = _look_up(adjustment.offsets, rate)
        # Beyond what was measured, an operator's data may tighten the threshold but not loosen it.
        if not adjustment.covers(self, rate):
            offset = min(offset, 0)
        return _look_up(self.thresholds, rate) + offset

    def adjusted_to(self, people: Sequence[Person], rate: float) -> "Adjustment":
        """Raises TooLittleData if `people` can't show a rate this low."""
        own = measure_thresholds(self.scorer, people, rate)
        offsets = [(each, threshold - self.threshold(each)) for each, threshold in own]
        return Adjustment(offsets, self.checksum)


@dataclass(frozen=True)
class Adjustment:
    """How far an operator's own people move the shipped thresholds."""

    offsets: Table
    checksum: int  # Of the calibration that it was measured against.

    def covers(self, calibration: Calibration, rate: float) -> bool:
        return self.checksum == calibration.checksum and rate >= self.offsets[0][0]


def measure_thresholds(scorer: Scorer, people: Sequence[Person], rate: float) -> Table:
    """Thresholds for `rate` and each other rate that these people can show."""
    if rate < (lowest := _lowest_rate(people, 1, 1)):
        raise TooLittleData(_shortfall(people, rate, lowest))
    rates = sorted({rate, *(each for each in _RATES if each >= lowest)})
    thresholds = np.full(len(rates), np.inf)
    for case in _CASES:
        if shown := [i for i, each in enumerate(rates) if each >= _lowest_rate(people, *case)]:
            scores = run_trials(scorer, people, *case).impostor_distances()
            found = [threshold_at_false_accepts(scores, rates[i]) for i in shown]
            thresholds[shown] = np.minimum(thresholds[shown], found)
    # A lower rate never gets a looser threshold, though fewer cases can show it.
    thresholds = np.minimum.accumulate(thresholds[::-1])[::-1]
    return list(zip(rates, thresholds.tolist(), strict=True))


def _lowest_rate(people: Sequence[Person], enrolled: int, offered: int) -> float:
    """A rate must mean ten false matches among pairs of photos, and one among pairs of people."""
    photos = np.array([len(person.embeddings) for person in people])
    photos = photos[photos >= max(enrolled, offered)]
    if len(photos) < 2:
        return math.inf
    pairs = (photos.sum() ** 2 - photos @ photos) / 2
    return float(max(_MIN_FALSE_MATCHES / pairs, 1 / math.comb(len(photos), 2)))


def _shortfall(people: Sequence[Person], rate: float, lowest: float) -> str:
    photos = [len(person.embeddings) for person in people if len(person.embeddings)]
    needed = math.ceil(math.sqrt(2 / rate)) + 1
    needed_photos = math.ceil(math.sqrt(2 * _MIN_FALSE_MATCHES / rate * needed / (needed - 1)))
    enough = next((each for each in _RATES if each >= lowest), None)
    return (
        f"{len(photos)} people with {sum(photos)} usable photos are too few to show a false-match "
        f"rate of {rate:g}. That takes at least {needed} people and {needed_photos} photos, "
        f"evenly shared." + (f" These can show {enough:g}." if enough else "")
    )


def _look_up(table: Table, rate: float) -> float:
    rates, values = np.transpose(table)
    return float(np.interp(np.log(rate), np.log(rates), values))
