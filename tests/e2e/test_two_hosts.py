"""Two servers with homes of their own, on one PostgreSQL and one Redis."""

import itertools
import shutil
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests

from tests.fixtures.site import Site
from tests.fixtures.visitor import FRAMES_PER_SECOND, Play
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER
from tests.services import fresh_state, until

BACK = "https://shop.example/back"
PROMOTE = """
import dataclasses, pathlib
from antispoof import gates
from antispoof.models import Promotion
from ml.gate.manifest import Manifest
from ml.gate.model import SHIPPED, Gate

folder, manifest = pathlib.Path("candidate"), Manifest.read(SHIPPED)
files = {name: (SHIPPED / name).read_bytes() for name in manifest.files}
dataclasses.replace(manifest, bias=manifest.bias + 0.001).write(folder, files)
gate = gates.store(Gate.load(folder).version, folder)
Promotion.objects.create(gate=gate, replaces=gates.active_version())
print(gate.version)
"""


class Host:
    def __init__(self, site, server, key):
        self.site, self.url, self.headers = site, server.url, {"Authorization": f"Bearer {key}"}

    def api(self, method, path, **options):
        return requests.request(
            method, f"{self.url}/api/v1/{path}", headers=self.headers, **options
        )

    def send(self, path, image, **fields):
        return self.api("POST", path, data=fields, files={"image": image})

    def shell(self, code):
        result = self.site.run("shell", "--verbosity", 0, "--command", code)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


@pytest.fixture(scope="module")
def hosts(tmp_path_factory, postgres, redis):
    state = fresh_state(postgres.url, redis.url)
    first, second = (Site(tmp_path_factory.mktemp("host"), variables=state) for _ in range(2))
    key = first.key()
    assert "copy it from another host" in second.run("serve", "--port", 0).stderr
    shutil.copytree(first.home / "secrets", second.home / "secrets")
    with first.serve() as one, second.serve() as other:
        yield Host(first, one, key), Host(second, other, key)


def test_failures_on_either_host_lock_both(hosts):
    hosts[0].send("users/target/faces", OWNER, consent="true")
    for host in (*hosts, *hosts, hosts[0]):
        assert host.send("verify", STRANGER, username="target").json()["accepted"] is False
    for host in hosts:
        assert host.send("verify", OWNER_AGAIN, username="target").json()["code"] == "locked_out"


def test_the_frames_of_one_challenge_may_alternate_between_hosts(hosts):
    hosts[0].shell(f"ApiKey.objects.update(return_urls=[{BACK!r}])")
    wish = {"username": "turner", "kind": "enroll", "return_url": BACK}
    session = hosts[0].api("POST", "sessions", json=wish).json()
    path, browser, turns = urlsplit(session["url"]).path, requests.Session(), itertools.cycle(hosts)
    browser.get(hosts[1].url + path)
    browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]

    def put(url, file, content_type):
        time.sleep(1 / FRAMES_PER_SECOND)
        return browser.put(next(turns).url + url, file)

    def post(url, fields):
        return browser.post(next(turns).url + url, fields)

    Play(SimpleNamespace(post=post, put=put), path, consent="on").finish()
    assert hosts[1].api("GET", f"sessions/{session['id']}").json()["status"] == "passed"


def test_a_gate_promoted_on_one_host_is_served_by_both(hosts):
    hosts[0].send("users/ada/faces", OWNER, consent="true")
    version = hosts[0].shell(PROMOTE)
    for host in hosts:

        def gate(host=host):
            assert host.send("verify", OWNER_AGAIN, username="ada").json()["accepted"]
            return host.api("GET", "attempts?limit=1").json()["results"][0]["model_version"]

        until(lambda: gate() == version)


def test_keys_rotate_while_both_serve(hosts):
    first, second = hosts
    first.send("users/grace/faces", OWNER, consent="true")
    assert first.site.run("rotate_keys", "--prepare").returncode == 0
    shutil.copy(first.site.home / "secrets/encryption.key", second.site.home / "secrets")
    assert first.site.run("rotate_keys").returncode == 0
    for host in hosts:
        assert host.send("verify", OWNER_AGAIN, username="grace").json()["accepted"]
