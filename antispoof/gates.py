"""Keep trained gates in the database, and load whichever one is active."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import transaction

from antispoof.models import GateFile, GateVersion, Promotion
from ml.gate.model import SHIPPED, Gate
from ml.networks.sources import ModelUnavailable


class DamagedGate(ModelUnavailable):
    def __init__(self, version: str, fault: object) -> None:
        super().__init__(
            f"The stored gate {version} can't be loaded. If it is the active one, "
            f"`facegate roll_back_gate` returns to the one before. The cause: {fault}"
        )


def standing_promotion() -> Promotion | None:
    return Promotion.objects.filter(rolled_back_at=None).first()


def promoted_version() -> str | None:
    """None stands for the shipped gate, here and below."""
    promotion = standing_promotion()
    return promotion.gate_id if promotion else None


def active_version() -> str:
    return promoted_version() or shipped_version()


@cache
def shipped_version() -> str:
    return load(None).version


@transaction.atomic
def store(version: str, folder: Path) -> GateVersion:
    gate, is_new = GateVersion.objects.get_or_create(version=version)
    if is_new:
        for path in folder.iterdir():
            gate.files.create(name=path.name, content=path.read_bytes())
    return gate


def load(version: str | None) -> Gate:
    """Raises DamagedGate unless the stored files are the ones that `version` names."""
    threshold = settings.FACEGATE_SPOOF_THRESHOLD
    if version is None:
        return Gate.load(_base_folder(), threshold)
    with unpacked(version) as folder:
        try:
            gate = Gate.load(folder, threshold)
        except Exception as error:  # Each file format fails in its own way.
            raise DamagedGate(version, error) from error
    if gate.version != version:
        raise DamagedGate(version, "its files hash to another version.")
    return gate


@contextmanager
def unpacked(version: str | None, within: Path | None = None) -> Iterator[Path]:
    if version is None:
        yield _base_folder()
        return
    with tempfile.TemporaryDirectory(prefix="facegate-gate-", dir=within) as folder:
        for file in GateFile.objects.filter(gate_id=version):
            Path(folder, Path(file.name).name).write_bytes(file.content)
        yield Path(folder)


def _base_folder() -> Path:
    """An operator's own gate takes the shipped one's place."""
    return Path(settings.FACEGATE_GATE or SHIPPED)
