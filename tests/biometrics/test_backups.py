import stat

import pytest
import requests

from tests.fixtures.site import Site
from tests.pictures import OWNER, OWNER_AGAIN


def call(server, key, path, image, **fields):
    url, headers = f"{server.url}/api/v1/{path}", {"Authorization": f"Bearer {key}"}
    return requests.post(url, fields, files={"image": image}, headers=headers).json()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original"))
    key, file = site.key(), site.folder / "backup.zip"
    with site.serve() as server:
        assert call(server, key, "users/ada/faces", OWNER, consent="true")["enrolled"]
        assert site.run("rotate_keys").returncode == 0
        assert call(server, key, "verify", OWNER_AGAIN, username="ada")["accepted"]
        assert site.run("backup", file).returncode == 0
    return site, key, file


def test_a_backup_taken_while_serving_restores_a_working_site(saved, tmp_path):
    _, key, file = saved
    copy = Site(tmp_path)
    assert copy.run("restore", file).returncode == 0
    for private in (file, copy.home / "facegate.sqlite3", copy.home / "secrets/encryption.key"):
        assert stat.S_IMODE(private.stat().st_mode) == 0o600
    with copy.serve() as server:
        assert call(server, key, "verify", OWNER_AGAIN, username="ada")["accepted"]


def test_neither_command_overwrites_anything(saved):
    site, _, file = saved
    assert "exists" in site.run("backup", file).stderr
    assert "would overwrite" in site.run("restore", file).stderr


def test_a_cut_off_backup_restores_nothing_and_no_site_saves_nothing(saved, tmp_path):
    empty = Site(tmp_path)
    (tmp_path / "cut.zip").write_bytes(saved[2].read_bytes()[:-100])
    assert "cut off" in empty.run("restore", "cut.zip").stderr
    assert "no site" in empty.run("backup", "new.zip").stderr
    assert [path.name for path in empty.home.iterdir()] == ["prepare.lock"]
