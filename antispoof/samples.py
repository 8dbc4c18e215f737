"""Turn a sighted face into a stored picture, and take in samples that come with their label."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils import timezone
from PIL import Image as Pillow

from antispoof.models import Label, Picture
from ml.datasets import Example
from ml.gate.crops import surroundings
from ml.locate import Locator, Sighting, Unusable

# Coarser compression would add the very artefacts that the gate looks for.
QUALITY = 95


def picture_of(sighting: Sighting, **fields: Any) -> Picture:
    """An unsaved picture that holds only as much of the frame as the gate looks at."""
    buffer = io.BytesIO()
    Pillow.fromarray(surroundings(sighting)).save(buffer, "JPEG", quality=QUALITY)
    picture = Picture(digest=hashlib.sha256(buffer.getvalue()).hexdigest(), **fields)
    picture.seal(buffer.getvalue())
    return picture


def add(sighting: Sighting, label: str, attack: str, group: str, **fields: Any) -> bool:
    """Put a sample in the dataset. One that is there already is relabelled: then False."""
    labelling = {"label": label, "attack": attack[:32] if label == Label.SPOOF else ""}
    picture = picture_of(
        sighting, group=group[-200:], labelled_at=timezone.now(), **labelling, **fields
    )
    if Picture.objects.filter(digest=picture.digest, source=picture.source).update(
        group=picture.group, **labelling
    ):
        return False
    picture.save(force_insert=True)
    return True


def import_examples(examples: Iterable[Example], locator: Locator) -> Counter[str]:
    """Count what became of them: their label, "known", or why the face was unusable."""
    outcomes: Counter[str] = Counter()
    for example in examples:
        found = locator.locate(example.image)
        if isinstance(found, Unusable):
            outcomes[found.verdict] += 1
            continue
        label = Label.SPOOF if example.spoof else Label.LIVE
        group = f"import:{example.group}"
        is_new = add(found, label, example.kind, group, source=Picture.Source.IMPORT)
        outcomes[label if is_new else "known"] += 1
    return outcomes
