from dataclasses import replace

import pytest

from ml.networks.sources import DINOV2, ModelUnavailable


def test_a_supplied_folder_is_used_and_checked_by_hash(tmp_path, monkeypatch):
    real = DINOV2.fetch()
    supplied = tmp_path / DINOV2.repo / DINOV2.filename
    supplied.parent.mkdir(parents=True)
    supplied.symlink_to(real)
    monkeypatch.setenv("FACEGATE_MODELS", str(tmp_path))
    assert DINOV2.fetch() == supplied
    with pytest.raises(ModelUnavailable, match="not the expected file"):
        replace(DINOV2, sha256="0" * 64).fetch()


def test_a_model_that_cannot_be_fetched_stops_the_command_and_says_what_to_do(site):
    site.variables = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(site.folder / "hub"),
        "FACEGATE_CACHE": str(site.folder / "cache"),
    }
    result = site.run("serve", "--port", 0)
    assert result.returncode == 1
    assert "set FACEGATE_MODELS=FOLDER" in result.stderr
    assert "Traceback" not in result.stderr
