"""The matcher's errors on a set of people, at one threshold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ml import metrics
from ml.arrays import Array
from ml.matching.people import Person
from ml.matching.scoring import Scorer
from ml.matching.trials import Trials, run_trials
from ml.metrics import Curve, Interval


@dataclass(frozen=True)
class Errors:
    """A rate is None where there was nothing to count."""

    fmr: float | None
    fmr_interval: Interval | None
    false_matches: int
    impostor_trials: int
    fnmr: float | None
    fnmr_interval: Interval | None
    false_non_matches: int
    genuine_trials: int
    # Of true users who could enroll, the share that any stage of the server refuses.
    end_to_end_refusals: float | None
    end_to_end_trials: int


@dataclass(frozen=True)
class Report:
    people: int
    photos: int
    no_face: int
    unreadable: int
    verdicts: dict[str, int]
    single: Errors
    three_photos: Errors
    curves: dict[str, Curve] = field(repr=False)


CASES = {"single": 1, "three_photos": 3}  # Photos enrolled. One is offered.


def evaluate(scorer: Scorer, threshold: float, people: Sequence[Person]) -> Report:
    errors, curves = {}, {}
    for case, enrolled in CASES.items():
        trials = run_trials(scorer, people, enrolled, 1)
        errors[case] = count_errors(trials, threshold, people)
        if errors[case].genuine_trials and errors[case].impostor_trials:
            scores = trials.genuine_distances(), trials.impostor_distances()
            curves[case] = metrics.det_curve(*scores)
    failures = sum((person.failures for person in people), Counter[str]())
    return Report(
        people=len(people),
        photos=sum(len(person.embeddings) for person in people) + failures.total(),
        no_face=failures["no_face"],
        unreadable=failures["unreadable"],
        verdicts=dict(sum((person.verdicts for person in people), Counter[str]()).most_common()),
        curves=curves,
        **errors,
    )


def count_errors(trials: Trials, threshold: float, people: Sequence[Person]) -> Errors:
    matched = trials.distances <= threshold
    impostor = trials.impostor & trials.counted
    wrong, tries = (
        _by_people(mask, trials, len(people)) for mask in (impostor & matched, impostor)
    )
    rows, columns = np.nonzero(trials.genuine & trials.counted)
    refused, owners = ~matched[rows, columns], trials.templates.people[rows]
    stopped, attempts = _end_to_end(trials, matched, people)
    return Errors(
        fmr=_share(wrong.sum(), tries.sum()),
        fmr_interval=metrics.pair_rate_interval(wrong, tries) if tries.any() else None,
        false_matches=int(wrong.sum()),
        impostor_trials=int(tries.sum()),
        fnmr=_share(refused.sum(), refused.size),
        fnmr_interval=metrics.rate_interval(refused, owners) if refused.size else None,
        false_non_matches=int(refused.sum()),
        genuine_trials=refused.size,
        end_to_end_refusals=_share(stopped, attempts),
        end_to_end_trials=attempts,
    )


def _end_to_end(trials: Trials, matched: Array, people: Sequence[Person]) -> tuple[int, int]:
    admitted = np.concatenate([person.admitted for person in people])
    enrolled = admitted[trials.templates.photos].min(axis=1)
    tried = trials.genuine & enrolled[:, None]
    accepted = tried & matched & admitted[trials.probes.photos].all(axis=1)
    faceless = np.array([person.failures["no_face"] for person in people])
    attempts = int(tried.sum() + faceless[trials.templates.people[enrolled]].sum())
    return attempts - int(accepted.sum()), attempts


def _by_people(mask: Array, trials: Trials, people: int) -> Array:
    """How many of the marked trials each pair of people has."""
    table = np.zeros((people, people))
    for owner, row in zip(trials.templates.people, mask, strict=True):
        table[owner] += np.bincount(trials.probes.people[row], minlength=people)
    return table


def _share(count: float, total: float) -> float | None:
    return float(count / total) if total else None
