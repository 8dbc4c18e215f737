"""The example applications, run as the docs print them, and Authlib, through Chromium."""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from random import Random

import pytest
import requests
from authlib.integrations.base_client import OAuthError
from authlib.integrations.requests_client import OAuth2Session
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from tests import pictures
from tests.fixtures.relying_party import FACE_ACR, query_of
from tests.fixtures.site import ROOT, Site
from tests.fixtures.visitor import head
from tests.services import free_port, until


@pytest.fixture(scope="module")
def installation(tmp_path_factory, new_state):
    return Site(tmp_path_factory.mktemp("site"), variables=new_state())


@pytest.fixture(scope="module")
def facegate(installation):
    with installation.serve() as server:
        yield server.url


@pytest.fixture
def app():
    """Its host is not facegate's, so cookies behave as they do between two sites."""
    return f"http://localhost:{free_port()}"


@contextmanager
def example(page, url, folder, **variables):
    (listing,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    script, address = folder / "example.py", url.removeprefix("http://")
    script.write_text(listing)
    env = {name: os.environ[name] for name in os.environ.keys() - {"DJANGO_SETTINGS_MODULE"}}
    command = [sys.executable, script, "runserver", address, "--noreload"]
    process = subprocess.Popen(command, env=env | variables)
    try:
        until(lambda: answers(url))
        yield
    finally:
        process.terminate()
        process.wait()


def answers(url):
    try:
        return requests.get(url, timeout=60).ok
    except requests.ConnectionError:
        return False


def printed(installation, *arguments):
    result = installation.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def register(installation, name, app):
    arguments = ("create_application", name, f"{app}/callback", "--after-sign-out", f"{app}/")
    return dict(line.split("=") for line in printed(installation, *arguments).splitlines())


class Authlib:
    """Authlib's own client, set up by discovery, with each step of a sign-in in the open."""

    def __init__(self, issuer, credentials, app):
        self.found = requests.get(f"{issuer}/.well-known/openid-configuration").json()
        self.verifier, self.nonce = secrets.token_urlsafe(48), secrets.token_urlsafe()
        self.client = OAuth2Session(
            *credentials.values(),
            scope="openid profile",
            redirect_uri=f"{app}/callback",
            code_challenge_method="S256",
        )

    def url(self, **parameters):
        endpoint, usual = self.found["authorization_endpoint"], {"nonce": self.nonce}
        return self.client.create_authorization_url(
            endpoint, code_verifier=self.verifier, **usual | parameters
        )[0]

    def fetch(self, url, verifier=None):
        return self.client.fetch_token(
            self.found["token_endpoint"],
            authorization_response=url,
            code_verifier=verifier or self.verifier,
        )

    def validate(self, id_token, **parameters):
        keys = KeySet.import_key_set(requests.get(self.found["jwks_uri"]).json())
        token = jwt.decode(id_token, keys, self.found["id_token_signing_alg_values_supported"])
        wanted = {"iss": {"value": self.found["issuer"]}, "aud": {"value": self.client.client_id}}
        parameters |= {"nonce": self.nonce, "client_id": self.client.client_id}
        claims = CodeIDToken(token.claims, token.header, wanted, parameters)
        claims.validate(leeway=5)
        return claims


def test_the_openid_example_signs_in_and_authlib_meets_each_refusal(
    installation, facegate, app, open_browser, tmp_path
):
    credentials = register(installation, "Notes", app)
    tab = open_browser(facegate, head())
    tab.sign_up("ada")
    tab.enroll(remember=True)
    tab.sign_out()

    with example("openid-connect.md", app, tmp_path, OIDC_ISSUER=facegate, **credentials):
        tab.go(app)
        tab.click("Sign in with your face")
        tab.click("Continue with your face")
        tab.see("Hello, ada")

        authlib = Authlib(facegate, credentials, app)
        # The example refuses these answers, whose state is not its own, and so leaves them unused.
        tab.go(authlib.url(acr_values=FACE_ACR))
        answer = tab.page.url
        with pytest.raises(OAuthError, match="invalid_grant"):
            authlib.fetch(answer, verifier=secrets.token_urlsafe(48))
        tokens = authlib.fetch(answer)
        first = authlib.validate(tokens["id_token"], access_token=tokens["access_token"])
        assert (first["amr"], first["acr"]) == (["swk", "face"], FACE_ACR)
        assert authlib.client.get(authlib.found["userinfo_endpoint"]).json()["sub"] == first["sub"]
        with pytest.raises(OAuthError, match="invalid_grant"):
            authlib.fetch(answer)

        tab.go(authlib.url(redirect_uri=f"{app}/elsewhere"))
        tab.see("This request can't go on")
        assert tab.page.url.startswith(facegate) and tab.serious_violations() == []

        key = printed(installation, "create_key", credentials["OIDC_CLIENT_ID"], "--site-accounts")
        verified = requests.post(
            f"{facegate}/api/v1/verify",
            {"username": "ada"},
            files={"image": pictures.OWNER},
            headers={"Authorization": f"Bearer {key}"},
        )
        with pytest.raises(JoseError):
            authlib.validate(verified.json()["token"])

        time.sleep(max(0, first["auth_time"] + 3 - time.time()))
        tab.go(authlib.url(max_age=1, prompt="none"))
        assert query_of(tab.page.url)["error"] == "login_required"
        # The longest state that is allowed must fit in every address on the way.
        tab.go(authlib.url(max_age=1, state=Random(0).randbytes(750).hex()))
        tab.click("Continue with your face")
        tab.see("Not signed in")
        second = authlib.validate(authlib.fetch(tab.page.url)["id_token"])
        assert second["auth_time"] > first["auth_time"]

        # A form that ends in a redirect to the application, which a CSP's form-action would stop.
        tab.go(authlib.url(prompt="consent"))
        assert tab.serious_violations() == []
        tab.click("Continue")
        tab.see("Not signed in")
        assert authlib.fetch(tab.page.url)

        tab.go(app)
        tab.click("Sign out")
        tab.see("Notes")
        tab.go(authlib.url(prompt="none"))
        assert query_of(tab.page.url)["error"] == "login_required"


def test_the_hosted_capture_example_enrolls_and_verifies(
    installation, facegate, app, open_browser, tmp_path
):
    key = printed(installation, "create_key", "shop", "--return-url", f"{app}/back")
    variables = {"FACEGATE_SERVER": facegate, "FACEGATE_KEY": key, "SHOP_PASSWORD": "open sesame"}

    def give_password(tab):
        tab.go("/")
        tab.fill(password="open sesame")
        tab.click("Continue")
        return tab

    with example("hosted-capture.md", app, tmp_path, **variables):
        home = give_password(open_browser(app, head()))
        home.see("Enroll your face")
        assert home.serious_violations() == []
        home.page.get_by_label("I agree").check()
        home.start_camera()
        home.see("Hello, Ada")

        # Someone with the password gets a link, and has the real Ada pass it.
        thief = requests.Session()
        form = {"password": "open sesame"}
        form["csrfmiddlewaretoken"] = re.search(r'value="(\w+)"', thief.get(app).text)[1]
        link = thief.post(app, form, allow_redirects=False).headers["Location"]
        home.go(link)
        home.start_camera()
        home.see("Not signed in")
        assert "receipt" in query_of(home.page.url)
        assert thief.get(link).status_code == 404
        assert thief.get(home.page.url.partition("&receipt")[0]).status_code == 403

        away = give_password(open_browser(app, head(seed=1)))
        away.click("Cancel, and go back to shop")
        away.see("Not signed in")
        give_password(away).see("Face check")
        away.start_camera()
        away.see("Hello, Ada")
