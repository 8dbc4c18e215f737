"""`train_gate` and `evaluate_gate`, in processes of their own since they load TensorFlow."""

import json

import pytest

from ml.gate.model import Gate
from tests import pictures, recordings

pytestmark = pytest.mark.embedded


def evaluated(site, *arguments):
    result = site.run("evaluate_gate", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_evaluation_counts_every_frame_and_writes_one_report(site):
    data = recordings.write_sites(site.folder / "data", ["<b>hall", "desk"])
    (data / "desk/live/wall.jpg").write_bytes(pictures.blank())
    (data / "desk/live/cut.jpg").write_bytes(pictures.OWNER[:500])
    (data / "<b>hall/spoof/print/mislabelled.jpg").write_bytes(pictures.OWNER)
    figures = evaluated(site, data, "--fgsm")
    assert figures["stopped_before_gate"] == {"live": {"no_face": 1, "unreadable": 1}, "spoof": {}}
    assert sum(figures["confusion"].values()) == 9
    assert figures["by_kind"]["print"]["apcer"] == figures["apcer"] >= 0.2
    assert figures["apcer_interval"]["low"] < figures["apcer"] < figures["apcer_interval"]["high"]
    assert set(figures["by_threshold"]) == {"0.5", "0.59", "0.7"}
    assert figures["fgsm"]["8/255"]["texture"] >= figures["by_part"]["texture"]["apcer"]
    report = (site.home / "gate-report.html").read_text()
    assert "Worst attacks accepted" in report and "DET curve" in report
    assert "&lt;b&gt;hall" in report and "<b>" not in report


def test_a_default_gate_is_trained_without_the_test_split_and_can_be_served(site):
    data = recordings.write_sites(site.folder / "data", ["train/a", "train/b", "validation/c"], 1)
    (data / "test/d/live").mkdir(parents=True)
    (data / "test/d/live/unread.jpg").write_text("reading this would stop the run")
    result = site.run("train_gate", data, "--epochs", 1)
    assert result.returncode == 0, result.stderr
    site.variables["FACEGATE_GATE"] = str(site.folder / "gate")
    assert evaluated(site, data / "train")["gate"] == Gate.load(site.folder / "gate").version
    assert "already exists" in site.run("train_gate", data).stderr


def test_the_baseline_trains_on_the_replay_attack_layout_and_repeats_with_its_seed(site):
    data = recordings.write_replay_attack(site.folder / "data")
    for out in ("first", "second"):
        result = site.run("train_gate", data, "--architecture=baseline", "--epochs=2", "--out", out)
        assert result.returncode == 0, result.stderr
    figures = evaluated(site, data, "--gate", "first")
    assert figures["gate"] == Gate.load(site.folder / "second").version
    assert (set(figures["by_site"]), set(figures["by_kind"])) == (
        {"client002"},
        {"print", "mobile"},
    )


@pytest.mark.parametrize(
    ("sites", "architecture", "message"),
    [(["a"], "default", "at least two sites"), (["train/a", "devel/a"], "baseline", "in both")],
)
def test_data_that_cannot_be_split_honestly_is_refused(site, sites, architecture, message):
    data = recordings.write_sites(site.folder / "data", sites)
    result = site.run("train_gate", data, "--architecture", architecture)
    assert result.returncode == 1
    assert message in result.stderr
    assert not (site.folder / "gate").exists()
