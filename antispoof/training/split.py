"""Hold out whole people and recordings: frames of one are near-copies of each other."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable

LABELS = ("live", "spoof")
LEAST_TRAINING = 10
LEAST_HELD_OUT = 5
HELD_OUT_SHARE = 0.25
DRAWS = 200


class TooLittleData(Exception):
    """The message says what is missing."""


def held_out_groups(pictures: Iterable[tuple[str, str]]) -> set[str]:
    """Choose among (group, label) pairs. The same pairs give the same choice."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for group, label in pictures:
        groups[group][label] += 1
    total = sum(groups.values(), Counter[str]())
    if missing := [lack for label in LABELS if (lack := _lack(label, total[label], groups))]:
        raise TooLittleData(f"There is too little data. Add {' and '.join(missing)}.")

    wanted = {label: max(LEAST_HELD_OUT, total[label] * HELD_OUT_SHARE) for label in LABELS}
    order, chance = sorted(groups), random.Random(0)
    draws = []
    for _ in range(DRAWS):
        chance.shuffle(order)
        chosen, held = set(), Counter[str]()
        for group in order:
            counts = groups[group]
            needed = any(held[label] < wanted[label] for label in counts)
            spared = all(total[k] - held[k] - n >= LEAST_TRAINING for k, n in counts.items())
            if needed and spared:
                chosen.add(group)
                held += counts
        if all(held[label] >= LEAST_HELD_OUT for label in LABELS):
            draws.append((sum(abs(held[k] - wanted[k]) / total[k] for k in LABELS), chosen))
    if not draws:
        raise TooLittleData(
            f"No split by person or recording leaves {LEAST_TRAINING} pictures of each label to "
            f"train on and {LEAST_HELD_OUT} to measure with. Add other people or recordings."
        )
    return min(draws, key=lambda draw: draw[0])[1]


def _lack(label: str, count: int, groups: dict[str, Counter[str]]) -> str:
    short = LEAST_TRAINING + LEAST_HELD_OUT - count
    sources = sum(label in counts for counts in groups.values())
    if short > 0:
        more = f"{short} more {label} picture{'s' * (short > 1)}"
        return more if sources > 1 else f"{more} (two people or recordings at least)"
    return "" if sources > 1 else f"{label} pictures from a second person or recording"
