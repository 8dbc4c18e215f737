"""Enroll one user for each subfolder of photos, by the same flow and gate as the API."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from biometrics import engine, enrollment, usernames
from biometrics.api.problems import MAX_IMAGES
from biometrics.attempts import Origin
from biometrics.models import Client, User
from ml.decode import BadImage, decode
from ml.image_files import read_bytes
from ml.verdict import Verdict


class Status(StrEnum):
    ENROLLED = "enrolled"
    ALREADY_ENROLLED = "already enrolled"
    REFUSED = "refused"


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Status
    detail: str = ""
    remarks: Sequence[tuple[Path, str]] = ()  # On each file that was left out or is at fault.


def enroll_people(
    people: Mapping[str, Sequence[Path]], client: Client, consent: str
) -> Iterator[Outcome]:
    origin = Origin("enroll_folder", client)
    spellings = Counter(map(usernames.normalize, people))
    for name, paths in people.items():
        username = usernames.normalize(name)
        if not (0 < len(username) <= usernames.MAX_LENGTH and username.isprintable()):
            yield Outcome(name, Status.REFUSED, "The folder's name can't be a username.")
        elif spellings[username] > 1:
            yield Outcome(name, Status.REFUSED, "Another folder's name gives the same username.")
        elif User.objects.named(name, client).exclude(template=None).exists():
            yield Outcome(name, Status.ALREADY_ENROLLED)
        else:
            yield _enroll(name, paths, origin, consent)


def _enroll(name: str, paths: Sequence[Path], origin: Origin, consent: str) -> Outcome:
    files, remarks = _choose(paths)
    if not files:
        return Outcome(name, Status.REFUSED, "The folder has no usable photo.", remarks)
    try:
        attempt = enrollment.enroll(name, files, origin, consent=consent)
    except enrollment.AlreadyEnrolled:
        return Outcome(name, Status.ALREADY_ENROLLED)
    if not attempt.accepted:
        return Outcome(name, Status.REFUSED, f"{attempt.reason}: {attempt.advice}", remarks)
    return Outcome(name, Status.ENROLLED, f"{len(files)} of {len(paths)} files used.", remarks)


def _choose(paths: Sequence[Path]) -> tuple[list[bytes], list[tuple[Path, str]]]:
    """A poor photo is left out. A spoof is kept, so that the enrollment is refused and logged."""
    files: list[bytes] = []
    remarks = []
    for path in paths:
        if len(files) == MAX_IMAGES:
            remarks.append((path, f"unused: A template takes {MAX_IMAGES} photos."))
            continue
        try:
            file = read_bytes(path)
            screening = engine.pipeline().screen([decode(file)])
        except BadImage as error:
            remarks.append((path, f"{error.code}: {error}"))
            continue
        if screening.verdict != Verdict.LIVE:
            remarks.append((path, f"{screening.verdict}: {screening.advice}"))
        if screening.verdict in (Verdict.LIVE, Verdict.SPOOF):
            files.append(file)
    return files, remarks
