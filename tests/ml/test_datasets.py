from collections import Counter

import numpy as np
import pytest

from ml.datasets import BadDataset, read_examples, read_frames
from tests import recordings

GREY = np.full((64, 64, 3), 128, np.uint8)


def labels(folder, **options):
    return Counter((e.split, e.group, e.spoof, e.kind) for e in read_examples(folder, **options))


def test_splits_sites_and_kinds_come_from_the_folders(tmp_path):
    for folder in ("train/a/live", "train/a/Spoof", "test/b/spoof/print", "train/a/other"):
        recordings.write_images(tmp_path / "spoof" / folder, [GREY])
    (tmp_path / "spoof/train/a/live/.DS_Store").write_text("clutter")
    (tmp_path / "spoof/train/a/live/notes.txt").write_text("clutter")
    assert set(labels(tmp_path / "spoof")) == {
        ("train", "a", False, ""),
        ("train", "a", True, ""),
        ("test", "b", True, "print"),
    }


def test_a_parent_folder_named_spoof_labels_nothing_wrongly(tmp_path):
    recordings.write_images(tmp_path / "spoof/train/a/live", [GREY])
    assert set(labels(tmp_path)) == {("train", "a", False, "")}


def test_without_sites_each_subfolder_or_video_is_a_group(tmp_path):
    recordings.write_images(tmp_path / "live/one", [GREY])
    recordings.write_video(tmp_path / "spoof/two.mp4", [GREY])
    assert {group for _, group, *_ in labels(tmp_path)} == {"live/one", "spoof/two.mp4"}


def test_the_replay_attack_layout_is_grouped_by_person(tmp_path):
    found = labels(recordings.write_replay_attack(tmp_path), splits=["validation"])
    assert found == {
        ("validation", "client001", False, ""): 4,
        ("validation", "client001", True, "print"): 2,
        ("validation", "client001", True, "mobile"): 2,
    }


def test_a_long_video_is_sampled_from_end_to_end(tmp_path):
    recordings.write_video(tmp_path / "fade.mp4", [GREY * 0 + level for level in range(200)])
    levels = [frame.mean() for frame in read_frames(tmp_path / "fade.mp4")]
    assert len(levels) == 12
    assert levels[0] < 10 and levels[-1] > 165


@pytest.mark.parametrize("name", ["cut.jpg", "cut.mp4"])
def test_an_unreadable_file_is_named(tmp_path, name):
    (tmp_path / "live").mkdir()
    (tmp_path / "live" / name).write_bytes(b"nothing")
    with pytest.raises(BadDataset, match=name):
        labels(tmp_path)
