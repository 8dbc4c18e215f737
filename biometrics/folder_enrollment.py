"""Enroll one user for each subfolder of photos, by the same flow and gate as the API."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from biometrics import engine, enrollment, usernames
from biometrics.attempts import Origin
from biometrics.judging import MAX_IMAGES
from biometrics.models import Client, User
from biometrics.reasons import Reason
from ml.decode import BadImage, decode
from ml.image_files import read_bytes
from ml.locate import Unusable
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
        attempt = enrollment.enroll(name, list(files.values()), origin, consent=consent)
    except enrollment.AlreadyEnrolled:
        return Outcome(name, Status.ALREADY_ENROLLED)
    if attempt.reason == Reason.SPOOF:
        remarks = sorted([*remarks, *_spoofs(files)])
    if not attempt.accepted:
        return Outcome(name, Status.REFUSED, f"{attempt.reason}: {attempt.advice}", remarks)
    return Outcome(name, Status.ENROLLED, f"{len(files)} of {len(paths)} files used.", remarks)


def _choose(paths: Sequence[Path]) -> tuple[dict[Path, bytes], list[tuple[Path, str]]]:
    """A poor photo is left out. A spoof is kept, so that the enrollment is refused and logged."""
    files: dict[Path, bytes] = {}
    remarks = []
    for path in paths:
        if len(files) == MAX_IMAGES:
            remarks.append((path, f"unused: A template takes {MAX_IMAGES} photos."))
            continue
        try:
            file = read_bytes(path)
            found = engine.pipeline().locator.locate(decode(file))
        except BadImage as error:
            remarks.append((path, f"{error.code}: {error}"))
            continue
        if isinstance(found, Unusable):
            remarks.append((path, f"{found.verdict}: {found.advice}"))
        else:
            files[path] = file
    return files, remarks


def _spoofs(files: Mapping[Path, bytes]) -> Iterator[tuple[Path, str]]:
    """The gate is the dearest stage, so it runs again only to say which files it refused."""
    for path, file in files.items():
        screening = engine.pipeline().screen([decode(file)])
        if screening.verdict != Verdict.LIVE:
            yield path, f"{screening.verdict}: {screening.advice}"
