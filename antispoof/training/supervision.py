"""Carry out a claimed run in a fresh process, and write down what that process reports.

It gets the pictures through a pipe, so none is decrypted to disk. It never opens the database,
where a low-priority process that held a lock would hold up sign-ins.
"""

import base64
import json
import os
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import transaction

from antispoof import gates
from antispoof.models import DatasetEntry, Label, Picture
from antispoof.training import datasets, runs
from antispoof.training.runs import Claim, State
from antispoof.training.split import LEAST_HELD_OUT, LEAST_TRAINING

HEARTBEAT_SECONDS = 2
TRAINER = "antispoof.training.trainer"

Message = dict[str, Any]

# Set when this worker is told to stop.
stopping = threading.Event()


def carry_out(claim: Claim) -> None:
    entries = list(DatasetEntry.objects.filter(run_id=claim.run_id).order_by("pk"))
    if obstacle := _obstacle(entries):
        claim.end(State.FAILED, error=obstacle)
        return
    claim.update(sizes=datasets.sizes(entries))
    with _scratch(claim) as scratch, gates.unpacked(gates.promoted_version(), scratch) as active:
        job: Message = {
            "active": str(active),
            "out": str(scratch / "candidate"),
            "threshold": settings.FACEGATE_SPOOF_THRESHOLD,
            "niceness": settings.FACEGATE_TRAINING_NICENESS,
            "examples": list(_examples(entries)),
        }
        with _trainer(job) as process:
            _follow(claim, process, len(job["examples"]), scratch / "candidate")


def _obstacle(entries: Sequence[DatasetEntry]) -> str:
    if not runs.has_train_extra():
        return runs.NEEDS_EXTRA
    sizes = datasets.sizes(entries)
    for part, least in (("training", LEAST_TRAINING), ("held_out", LEAST_HELD_OUT)):
        if any(sizes[part][label] < least for label in Label.values):
            return "Pictures were erased since the run began, and too few are left."
    return ""


def _examples(entries: Sequence[DatasetEntry]) -> Iterator[Message]:
    # Reports list the groups and outlive an erasure, so they get numbers in place of names.
    numbers: dict[str, int] = {}
    for entry in entries:
        for picture in Picture.objects.defer(None).filter(pk=entry.picture_id):
            yield {
                "jpeg": base64.b64encode(picture.unseal()).decode(),
                "spoof": entry.label == Label.SPOOF,
                "group": f"group {numbers.setdefault(picture.group, len(numbers) + 1)}",
                "kind": entry.attack,
                "held_out": entry.held_out,
            }


@contextmanager
def _scratch(claim: Claim) -> Iterator[Path]:
    """Only one run is under way at a time, so whatever is there was left by a killed one."""
    root = settings.FACEGATE_HOME / "training"
    shutil.rmtree(root, ignore_errors=True)
    folder = root / f"{claim.run_id}-{claim.number}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _trainer(job: Message) -> Iterator["subprocess.Popen[bytes]"]:
    process = subprocess.Popen(
        # It imports from where we do, and not from the working directory.
        [sys.executable, "-P", "-m", TRAINER],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the worker, which then releases the run.
        process_group=0,
    )
    feeder = threading.Thread(target=_feed, args=(process.stdin, job))
    feeder.start()
    try:
        yield process
    finally:
        process.kill()
        feeder.join()
        process.wait()
        with suppress(BrokenPipeError):
            assert process.stdin
            process.stdin.close()


def _feed(pipe: IO[bytes], job: Message) -> None:
    # The pipe stays open: its closing tells the trainer that this worker has died.
    with suppress(BrokenPipeError):
        pipe.write(json.dumps(job).encode() + b"\n")
        pipe.flush()


def _listen(pipe: IO[bytes], inbox: "queue.SimpleQueue[Message]") -> None:
    with pipe, suppress(ValueError):  # A killed trainer may leave half a line.
        for line in pipe:
            inbox.put(json.loads(line))


def _follow(claim: Claim, process: "subprocess.Popen[bytes]", pictures: int, out: Path) -> None:
    inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
    listener = threading.Thread(target=_listen, args=(process.stdout, inbox))
    listener.start()
    progress: Message = {"losses": []}
    while True:
        listener.join(HEARTBEAT_SECONDS)
        over = not listener.is_alive()
        # An erased picture must not go on into the weights, so the run starts again without it.
        if stopping.is_set() or DatasetEntry.objects.filter(run_id=claim.run_id).count() < pictures:
            claim.release()
            return
        while not inbox.empty():
            match inbox.get():
                case {"stage": stage, "fraction": fraction, "loss": loss}:
                    progress |= {"stage": stage[:100], "fraction": fraction}
                    progress["losses"] += [] if loss is None else [loss]
                case {"error": error}:
                    claim.end(State.FAILED, error=error, **progress)
                    return
                case {"result": result}:
                    _finish(claim, out, **result, losses=progress["losses"])
                    return
        if not claim.update(**progress):
            return
        if over:
            runs.count_crash(claim.row())
            return


@transaction.atomic
def _finish(claim: Claim, out: Path, version: str, **fields: Any) -> None:
    """The candidate's files and the run's end are one commit."""
    candidate = gates.store(version, out)
    if not claim.end(State.FINISHED, candidate=candidate, stage="", fraction=1, **fields):
        transaction.set_rollback(True)
