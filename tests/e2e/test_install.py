"""The README's own lines, against the checkout and against installed packages."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests import pictures
from tests.fixtures.site import ROOT

pytestmark = [
    pytest.mark.embedded,
    pytest.mark.skipif(not shutil.which("curl"), reason="needs curl"),
]

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def follow_the_readme(site, enrolled, *photos):
    """Enroll one photo and verify the others. Returns the reasons."""
    readme = (ROOT / "README.md").read_text()
    create_key, enroll, verify = re.search(r"KEY=\$.*?(?=\n```)", readme, re.S)[0].split("\ncurl")
    script = [create_key.replace(".venv/bin/facegate", shlex.join(site.program)), f"curl{enroll}"]
    (site.folder / "me.jpg").write_bytes(enrolled)
    for number, photo in enumerate(photos):
        (site.folder / f"{number}.jpg").write_bytes(photo)
        script += ["echo", f"curl{verify}".replace("me-again", str(number))]

    with site.serve() as server:
        site.program = ("sh", "-ec")
        result = site.run("\n".join(script).replace("http://127.0.0.1:8000", server.url))
    assert result.returncode == 0, result.stderr
    enrollment, *answers = map(json.loads, result.stdout.splitlines())
    assert enrollment["enrolled"]
    return [answer["reason"] for answer in answers]


def test_real_people_and_a_real_screen_attack(site, data):
    files = ["london/001/neutral.jpg", "london/001/smiling.jpg", "london/002/smiling.jpg"]
    attack = min(data.glob("spoof/test/*/spoof/screen/*.jpg"))
    photos = [(data / file).read_bytes() for file in (*files, attack)]
    assert follow_the_readme(site, *photos) == ["match", "no_match", "spoof"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_package_works_outside_the_checkout(site, source):
    target = site.folder / "packages"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", target, source(site.folder)], check=True)
    site.program = (str(target / "bin/facegate"),)
    site.variables = {"PYTHONPATH": str(target)}
    where = site.run("shell", "--no-imports", "--command", "import ml; print(ml.__file__)")
    assert where.stdout.startswith(str(target))

    photos = [pictures.OWNER, pictures.OWNER_AGAIN, pictures.STRANGER, pictures.recapture()]
    assert follow_the_readme(site, *photos) == ["match", "no_match", "spoof"]
