"""The Compose file's own commands and variables, run without containers."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress

import psycopg
import pytest
import requests
import yaml

from tests import services
from tests.fixtures.site import ROOT, Site
from tests.pictures import OWNER

DOCKER = ROOT / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def test_the_image_holds_every_package_and_runs_as_no_root():
    lines = [line.split() for line in (DOCKER / "Dockerfile").read_text().splitlines() if line]
    copies = [line[1:-1] for line in lines if line[0] == "COPY" and "--from" not in line[1]]
    copied = {name for names in copies for name in names}
    assert all((ROOT / name).exists() for name in copied)
    assert {"antispoof", "authsite", "biometrics", "ml"} <= copied
    assert ["USER", "10001"] in lines


def test_only_the_proxy_is_reachable_and_trusted():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]
    address = SERVICES["proxy"]["networks"]["default"]["ipv4_address"]
    assert SERVICES["web"]["environment"]["FACEGATE_PROXIES"] == address


@pytest.mark.skipif(not shutil.which("caddy"), reason="needs caddy")
def test_the_services_serve_https_together(tmp_path, postgres, redis):
    port, url = services.free_port(), f"https://localhost:{services.free_port()}"
    state = services.fresh_state(postgres.url, redis.url)
    # Only addresses and paths differ from the containers'.
    local = state | {"FACEGATE_URL": url, "FACEGATE_PROXIES": "127.0.0.1"}
    assert local.keys() <= SERVICES["web"]["environment"].keys()
    site = Site(tmp_path, variables=SERVICES["web"]["environment"] | local)
    swaps = {"8000": str(port), "0.0.0.0": "127.0.0.1", "/etc/caddy": str(DOCKER)}

    def native(words):
        pattern = "|".join(map(re.escape, swaps))
        return [re.sub(pattern, lambda found: swaps[found[0]], word) for word in words]

    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "log").open("w"))

        def keep(process):
            stack.callback(process.wait, 60)
            stack.callback(process.terminate)
            return process

        running = [
            keep(site.start(*native(SERVICES[name]["command"][1:]), stdout=log, stderr=log))
            for name in ("web", "worker", "beat")
        ]
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path),
            "FACEGATE_URL": url,
            "UPSTREAM": f"127.0.0.1:{port}",
            "HTTP_PORT": str(services.free_port()),
        }
        proxy = native(SERVICES["proxy"]["command"])
        running.append(keep(subprocess.Popen(proxy, env=variables, stdout=log, stderr=log)))
        browser = requests.Session()
        browser.trust_env = False
        [root] = services.until(lambda: list(tmp_path.rglob("root.crt")))
        browser.verify = str(root)

        def is_ready():
            assert all(each.poll() is None for each in running), (tmp_path / "log").read_text()
            with suppress(OSError):
                return browser.get(f"{url}/readyz").ok

        services.until(is_ready, 600)
        healthcheck = native(SERVICES["web"]["healthcheck"]["test"][2:])
        subprocess.run([sys.executable, *healthcheck], check=True)
        assert browser.get(f"{url}/metrics").status_code == 404

        link = re.search(rf"{url}/setup/\S+", (tmp_path / "log").read_text())[0]
        assert "max-age=31536000" in browser.get(link).headers["Strict-Transport-Security"]
        form = dict.fromkeys(("password1", "password2"), "a long pass phrase")
        form |= {"username": "root", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post(link, form, headers={"Origin": url}).url == f"{url}/admin/"
        assert all(cookie.secure for cookie in browser.cookies)
        issuer = browser.get(f"{url}/.well-known/openid-configuration").json()["issuer"]
        assert issuer == url

        headers = {"Authorization": f"Bearer {site.key()}", "X-Forwarded-For": "192.0.2.1"}
        faces, files = f"{url}/api/v1/users/ada/faces", {"image": OWNER}
        assert browser.post(faces, {"consent": "true"}, files=files, headers=headers).ok
        database = stack.enter_context(psycopg.connect(state["DATABASE_URL"], autocommit=True))
        [(address,)] = database.execute("SELECT address FROM biometrics_attempt")
        assert address.is_loopback

        # Beat sends the expiry when it starts, and the worker carries it out.
        database.execute("UPDATE biometrics_attempt SET created_at = '2001-01-01'")
        keep(site.start(*SERVICES["beat"]["command"][1:], stdout=log, stderr=log))
        services.until(lambda: not database.execute("SELECT 1 FROM biometrics_attempt").rowcount)
