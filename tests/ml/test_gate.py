import shutil
from dataclasses import replace

import numpy as np
import pytest

from ml.datasets import read_examples, read_frames
from ml.decode import decode
from ml.evaluation.gate import evaluate
from ml.gate.manifest import HEAD, MANIFEST, TEXTURE
from ml.gate.model import SHIPPED, Gate
from ml.networks.sources import ModelUnavailable
from tests import pictures


@pytest.mark.parametrize("portrait", [pictures.OWNER, pictures.STRANGER], ids=["owner", "stranger"])
def test_a_portrait_is_live_and_its_recapture_is_not(pipeline, portrait):
    assert pipeline.screen([decode(portrait)]).verdict == "live"
    assert pipeline.screen([decode(pictures.recapture(portrait))]).verdict == "spoof"


def test_live_frames_cannot_carry_a_photo_through(pipeline):
    frames = [decode(pictures.OWNER)] * 4 + [decode(pictures.recapture())]
    assert pipeline.screen(frames).verdict == "spoof"


def test_one_doubtful_frame_is_forgiven(pipeline):
    gate = pipeline.gate
    assert gate.fuse([0.01, 0.01, gate.threshold + 0.05]) < gate.threshold


def test_a_gate_that_gives_no_number_lets_nobody_in(pipeline):
    broken = replace(pipeline.gate, heads=pipeline.gate.heads * np.nan)
    assert replace(pipeline, gate=broken).screen([decode(pictures.OWNER)]).verdict == "spoof"


@pytest.mark.parametrize("name", [TEXTURE, HEAD, MANIFEST])
def test_a_changed_or_missing_file_stops_the_gate_from_loading(tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "gate")
    with (folder / name).open("ab") as file:
        file.write(b"x")
    with pytest.raises(ModelUnavailable):
        Gate.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelUnavailable, match=name):
        Gate.load(folder)


def test_the_shipped_weights_are_under_15_mb():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 15e6


def test_error_rates_on_unseen_cameras(pipeline, data):
    evaluation = evaluate(pipeline, read_examples(data / "spoof" / "test"))
    assert evaluation.apcer <= 0.01
    assert evaluation.bpcer <= 0.02
    assert evaluation.stopped["live"].total() <= 36


@pytest.mark.parametrize(
    ("video", "verdict"),
    [
        ("live-head-turns", "live"),
        ("live-facing-camera", "live"),
        ("screen-replay-head-turns", "spoof"),
    ],
)
def test_live_and_replayed_videos_are_told_apart(pipeline, data, video, verdict):
    verdicts = [pipeline.screen([f]).verdict for f in read_frames(data / "videos" / f"{video}.mp4")]
    assert verdicts.count(verdict) >= 0.75 * len(verdicts)
