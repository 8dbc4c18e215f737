"""Freeze the labelled pictures into a run's dataset."""

from collections import Counter
from collections.abc import Sequence

from antispoof.models import DatasetEntry, Label, Picture
from antispoof.training.split import held_out_groups

# The newest of each label. It bounds a run's time and memory.
MOST_PER_LABEL = 1000


def plan() -> list[DatasetEntry]:
    """Unsaved entries for the present labels. Raises TooLittleData."""
    newest = Picture.objects.order_by("-labelled_at", "pk")
    pictures = [each for label in Label for each in newest.filter(label=label)[:MOST_PER_LABEL]]
    held_out = held_out_groups((each.group, each.label) for each in pictures)
    return [
        DatasetEntry(
            picture=each, label=each.label, attack=each.attack, held_out=each.group in held_out
        )
        for each in pictures
    ]


def sizes(entries: Sequence[DatasetEntry]) -> dict[str, Counter[str]]:
    return {
        "training": Counter(str(each.label) for each in entries if not each.held_out),
        "held_out": Counter(str(each.label) for each in entries if each.held_out),
    }
