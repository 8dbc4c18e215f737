"""The training process: one line of JSON in, and lines of progress and a result out."""

import base64
import json
import math
import os
import shutil
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from antispoof.comparison import Rates

# The rest of the progress bar is for measuring.
TRAINING_SHARE = 0.8


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    # Before any thread starts, since on Linux each has its own priority.
    os.nice(job["niceness"])
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    threading.Thread(target=_die_with_worker, args=[Path(job["out"]).parent], daemon=True).start()
    # Whatever a library prints must stay out of the messages.
    outbox = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(**message: Any) -> None:
        print(json.dumps(message, allow_nan=False), file=outbox, flush=True)

    try:
        send(result=_train_and_measure(job, send))
    except Exception as error:
        traceback.print_exc()
        send(error=f"{type(error).__name__}: {error}")
    # The worker is waiting for the pipe to close, and TensorFlow is slow to shut down.
    os._exit(0)


def _die_with_worker(scratch: Path) -> None:
    os.read(0, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _train_and_measure(job: dict[str, Any], send: Callable[..., None]) -> dict[str, Any]:
    # Imported only now, at low priority, and where a failure is reported.
    from antispoof.training.reference import clear_cases
    from ml.datasets import Example
    from ml.decode import decode
    from ml.evaluation.gate import evaluate
    from ml.evaluation.report import html_report
    from ml.gate.model import SHIPPED, Gate
    from ml.locate import Locator
    from ml.pipeline import Pipeline
    from ml.training.refine import Progress, refine

    def report(progress: Progress) -> None:
        loss = progress.loss
        loss = float(loss) if loss is not None and math.isfinite(loss) else None
        send(stage=progress.stage, fraction=progress.fraction * TRAINING_SHARE, loss=loss)

    training: list[Example] = []
    held_out: list[Example] = []
    for each in job.pop("examples"):
        image = decode(base64.b64decode(each["jpeg"]))
        example = Example(image, each["spoof"], each["group"], each["kind"])
        (held_out if each["held_out"] else training).append(example)
    folders = {"active": Path(job["active"]), "candidate": Path(job["out"])}
    refine(folders["active"], training, folders["candidate"], report)

    send(stage="Measuring both gates", fraction=TRAINING_SHARE, loss=None)
    locator = Locator.load()
    gates = {name: Gate.load(folder, job["threshold"]) for name, folder in folders.items()}
    reference = clear_cases(Pipeline(locator, Gate.load(SHIPPED, job["threshold"])))
    figures: dict[str, dict[str, Any]] = {}
    reports = {}
    for part, examples in (("held_out", held_out), ("reference", reference)):
        for name, gate in gates.items():
            evaluation = evaluate(Pipeline(locator, gate), examples)
            figures.setdefault(part, {})[name] = asdict(Rates.from_report(evaluation.as_dict()))
            reports[f"{part}-{name}"] = html_report(evaluation, gate, pictures=False)
    return {
        "version": gates["candidate"].version,
        "baseline_version": gates["active"].version,
        "figures": figures,
        "reports": reports,
    }


if __name__ == "__main__":
    main()
