"""File to decision on one core, beside the peers: python -m benchmarks.pipeline DATA PEERS"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ml.image_files import read_image
from ml.synthesis.camera import noisy

ROOT = Path(__file__).parents[1]
SYSTEMS = ("facegate", "deepface", "face_recognition")


def environment(peers: Path) -> dict[str, str]:
    """One thread each, and whichever BLAS kernel suits the processor."""
    inherited = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
    deepface = {"DEEPFACE_HOME": str(peers), "DEEPFACE_BACKEND_ENGINE": "pytorch"}
    return inherited | dict.fromkeys(threads, "1") | deepface | {"PYTHONPATH": str(ROOT)}


def live_frames(data: Path) -> list[Path]:
    return sorted(data.glob("spoof/test/*/live/*.jpg"))


def phone_photos(frames: list[Path], folder: Path) -> list[Path]:
    """The frames at 12 megapixels, with enough grain to weigh what a phone's files do."""
    random, photos = np.random.default_rng(0), []
    for index, frame in enumerate(frames):
        image = noisy(cv2.resize(read_image(frame), (4032, 3024)), 3, random)
        photos.append(folder / f"{index}.jpg")
        cv2.imwrite(str(photos[-1]), image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])
    return photos


def contender(name: str, data: Path, peers: Path) -> subprocess.Popen[str]:
    """A process that decides on one core. Leaving it as a context ends it."""
    python = sys.executable if name == "facegate" else peers / "bin/python"
    return subprocess.Popen(
        [python, "-m", "benchmarks.contender", name, data / "london/001/neutral.jpg"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment(peers),
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    )


def decide(process: subprocess.Popen[str], file: Path) -> tuple[float, bool]:
    """The milliseconds that it took, and whether it got as far as comparing."""
    assert process.stdin and process.stdout
    print(file, file=process.stdin, flush=True)
    milliseconds, compared = process.stdout.readline().split()
    return float(milliseconds), compared == "1"


def race(contenders: dict[str, subprocess.Popen[str]], files: list[Path]) -> dict[str, np.ndarray]:
    """Each file goes to each system in turn. Only files that all of them compared count."""
    results = []
    for file in files:
        times, compared = zip(*(decide(each, file) for each in contenders.values()), strict=True)
        if all(compared):
            results.append(times)
    return dict(zip(contenders, np.transpose(results), strict=True))


def show(title: str, times: dict[str, np.ndarray]) -> None:
    print(f"{title}, {len(times['facegate'])} files")
    for name, each in times.items():
        ratio = np.median(times["facegate"]) / np.median(each)
        print(
            f"  {name:<17} median {np.median(each):7.1f} ms   mean {each.mean():7.1f} ms   "
            f"ours / theirs {ratio:.2f}"
        )


def run(data: Path, peers: Path, quick: bool = False) -> list[dict[str, np.ndarray]]:
    """Returns each system's milliseconds for the small frames, and for the large ones."""
    frames = live_frames(data)[:: 30 if quick else 1]
    with ExitStack() as stack:
        contenders = {name: stack.enter_context(contender(name, data, peers)) for name in SYSTEMS}
        race(contenders, frames[:5])
        small = race(contenders, frames[::2])
        show("640x480", small)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        photos = phone_photos(frames[:: 6 if quick else 40], folder)
        megabytes = np.mean([photo.stat().st_size for photo in photos]) / 1e6
        large = race(contenders, photos)
    show(f"12 megapixels, {megabytes:.1f} MB", large)
    ratio = np.median(large["facegate"]) / np.median(small["facegate"])
    print(f"Ours at 12 megapixels / ours at 640x480: {ratio:.2f}")
    return [small, large]


def options(description: str | None) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=folder_named)
    parser.add_argument("peers", type=folder_named, help="the folder that install_peers made")
    parser.add_argument("--quick", action="store_true", help="tiny counts, to see that it runs")
    return vars(parser.parse_args())


def folder_named(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name).resolve()


if __name__ == "__main__":
    run(**options(__doc__))
