"""The operator's choices of embedder and calibration. They reach running workers at once."""

import json
import tempfile
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from django.conf import settings

from biometrics.models import Template
from ml.match import Matcher
from ml.matching.calibration import Adjustment
from ml.matching.embedders import RECIPES

DEFAULT_EMBEDDER = "dlib"


def folder() -> Path:
    return settings.FACEGATE_HOME / "matching"


def active_embedder() -> str:
    return (_read("active") or DEFAULT_EMBEDDER).strip()


def matcher(embedder: str) -> Matcher:
    saved = _read(_adjustment_file(embedder))
    return replace(
        _shipped(embedder),
        false_match_rate=settings.FACEGATE_FALSE_MATCH_RATE,
        adjustment=Adjustment(**json.loads(saved)) if saved else None,
    )


def use_embedder(embedder: str, weights: Path | None = None) -> None:
    """Nothing changes unless the embedder loads. Raises ModelUnavailable."""
    source = RECIPES[embedder].source
    if source.repo:
        # Kept, since its users would be locked out if the cache were emptied and the hub down.
        _write(source.filename, replace(source, folder=weights or folder()).fetch().read_bytes())
    _shipped(embedder)
    _write("active", embedder.encode())


def adjust(embedder: str, adjustment: Adjustment | None) -> None:
    if adjustment:
        _write(_adjustment_file(embedder), json.dumps(asdict(adjustment)).encode())
    else:
        (folder() / _adjustment_file(embedder)).unlink(missing_ok=True)


def describe(matcher: Matcher) -> str:
    rate, adjustment = matcher.false_match_rate, matcher.adjustment
    if adjustment is None:
        basis = "the shipped calibration"
    elif adjustment.covers(matcher.calibration, rate):
        basis = "your calibration"
    else:
        basis = "the stricter of the shipped calibration and yours, which is due to be run again"
    return (
        f"{matcher.name}: threshold {matcher.threshold:.4f} for 1 false match in {1 / rate:,.0f}, "
        f"by {basis}."
    )


def progress_of_switch() -> str:
    active = active_embedder()
    left = Template.objects.exclude(embedder=active).count()
    return f"New enrollments use {active}. Users left on an old embedder: {left}."


@cache
def _shipped(embedder: str) -> Matcher:
    return Matcher.load(embedder, folder())


def _adjustment_file(embedder: str) -> str:
    return f"{embedder}-calibration.json"


def _read(name: str) -> str | None:
    try:
        return (folder() / name).read_text()
    except FileNotFoundError:
        return None


def _write(name: str, content: bytes) -> None:
    folder().mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder(), delete=False) as file:
        file.write(content)
    Path(file.name).replace(folder() / name)
