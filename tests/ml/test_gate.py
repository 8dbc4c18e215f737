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


def with_logits(gate, glance, full):
    """The gate, with heads that give every face these context logits."""

    def fixed(look, logit):
        heads = np.zeros_like(look.heads)
        heads[:, -1] = logit
        return replace(look, heads=heads)

    context = gate.context
    looks = {"glance": fixed(context.glance, glance), "full": fixed(context.full, full)}
    return replace(gate, context=replace(context, **looks))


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
    broken = with_logits(pipeline.gate, glance=np.nan, full=np.nan)
    assert replace(pipeline, gate=broken).screen([decode(pictures.OWNER)]).verdict == "spoof"


@pytest.mark.parametrize(
    ("glance", "full", "verdict"),
    [(-30, 30, "live"), (30, -30, "live"), (np.nan, 30, "spoof"), (30, 30, "spoof")],
)
def test_a_glance_can_clear_a_face_but_not_refuse_one(pipeline, glance, full, verdict):
    gate = with_logits(pipeline.gate, glance, full)
    assert replace(pipeline, gate=gate).screen([decode(pictures.OWNER)]).verdict == verdict


def test_a_stricter_threshold_sends_more_faces_to_the_full_look(pipeline):
    found = pipeline.locator.locate(decode(pictures.OWNER))
    gate = with_logits(pipeline.gate, glance=-6, full=30)
    glanced = gate.spoof_score(found)
    assert glanced < gate.threshold
    assert replace(gate, threshold=2 * glanced).spoof_score(found) > 0.99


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
