import os
import shutil
import subprocess

import pytest

from tests.fixtures.site import ROOT


@pytest.mark.parametrize(
    ("python", "message"),
    [("exit 1", "Python 3.11 or newer"), ('case "$2" in *venv*) exit 1;; esac', "venv module")],
)
def test_an_unfit_python_is_named(tmp_path, python, message):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    (fake := tmp_path / "python").write_text(f"#!/bin/sh\n{python}\n")
    fake.chmod(0o700)

    env = os.environ | {"PYTHON": str(fake)}
    result = subprocess.run([tmp_path / "scripts/start"], env=env, capture_output=True, text=True)
    assert result.returncode == 1 and message in result.stderr
