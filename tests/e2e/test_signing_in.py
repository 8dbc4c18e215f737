import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.actors import Sitter
from tests.fixtures.browser import PLAIN_HOST
from tests.fixtures.site import Site
from tests.fixtures.visitor import PASSWORD, head

EXPORT_KEY = """async (device) => {
    const key = await (await import("/static/facegate/device-key.js")).loadKey(device);
    return crypto.subtle.exportKey("jwk", key).then(() => "exported", (error) => error.name);
}"""
CAMERAS = "fakeCamera.tracks.map((track) => [track.getSettings().deviceId, track.readyState])"


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("site"), variables={"FACEGATE_ALLOWED_HOSTS": PLAIN_HOST})


@pytest.fixture(scope="module")
def url(installation):
    with installation.serve(workers=2) as server:
        yield server.url


def query(installation, statement):
    with closing(sqlite3.connect(installation.home / "facegate.sqlite3", timeout=60)) as db, db:
        return db.execute(statement).fetchall()


def test_a_real_person_goes_from_sign_up_to_deleting_the_account(data, url, open_browser):
    person = data / "head-turns" / "person-01"
    home = open_browser(url, Sitter(person / "series-1"))
    home.sign_up("ada")
    codes = home.enroll(remember=True)
    home.click("I have saved them")
    home.see("Your account")
    home.sign_out()

    home.actor = Sitter(person / "series-2")
    home.go("/sign-in/")
    home.click("Continue with your face")
    home.see("Your account")

    away = open_browser(url, Sitter(person / "series-2"))
    away.go("/account/")
    away.give_password("ada")
    away.start_camera()
    away.see("Your account")
    away.sign_out()

    away.go("/sign-in/")
    assert away.page.get_by_text("Continue with your face").count() == 0
    away.give_password("ada")
    away.click("Use a recovery code")
    away.fill(code=codes[0])
    away.click("Continue")
    away.see("Your account")
    assert "9 codes left" in away.page.inner_text("main")

    # The face alone opened this session, so deleting asks for more.
    home.click("Delete account")
    home.see("Confirm that it is you")
    home.fill(password=PASSWORD)
    home.click("Continue")
    home.start_camera()
    home.click("Delete my account")
    home.see("Sign in with your face")
    away.go("/account/")
    away.give_password("ada")
    assert "wrong" in away.page.get_by_role("alert").inner_text()


def test_every_page_is_accessible_and_fits_a_phone(url, open_browser):
    tab = open_browser(url, head(), viewport={"width": 340, "height": 700})

    def inspect(*paths):
        for path in paths or [None]:
            if path:
                tab.go(path)
            assert tab.serious_violations() == [], tab.page.url
            assert tab.page.evaluate("document.documentElement.scrollWidth") <= 340, tab.page.url

    inspect("/", "/sign-up/")
    tab.sign_up("<b>eileen</b>" + "-long" * 12)
    inspect()
    tab.enroll()
    inspect()
    inspect("/account/")
    with tab.page.expect_download() as download:
        tab.click("Download")
    assert json.loads(Path(download.value.path()).read_text())["face"]["photos"] >= 3
    tab.sign_out()
    tab.go("/sign-in/?password")
    tab.give_password("nobody")
    tab.page.get_by_role("alert").wait_for()
    inspect()
    device = tab.page.locator("[name=device]").get_attribute("value")
    assert tab.page.evaluate(EXPORT_KEY, device) in ("InvalidAccessError", "InvalidAccessException")

    tab.fault = "NotAllowedError"
    tab.click("Continue with your face")
    tab.problem()
    inspect()
    tab.fault = None
    tab.page.keyboard.press("Enter")
    tab.page.locator("[data-state=running]").wait_for()
    tab.see("Your account")
    inspect("/reset/", "/account/confirm/")


def test_each_camera_fault_says_what_to_do_and_offers_the_other_way_in(url, open_browser):
    tab = open_browser(url, head())
    tab.sign_up("grace")
    codes = tab.enroll()
    tab.sign_out()

    tab.go("/sign-in/")
    tab.page.evaluate("indexedDB.deleteDatabase('facegate')")
    tab.click("Continue with your face")
    assert "no longer holds its key" in tab.problem()
    tab.click("Use your password")
    tab.give_password("grace")
    faults = {
        "NotAllowedError": "Allow it for this site",
        "NotFoundError": "Connect one",
        "NotReadableError": "Close other apps",
    }
    for tab.fault, advice in faults.items():
        tab.page.locator(".controls button").click()
        tab.page.get_by_role("alert").get_by_text(advice).wait_for()
        assert tab.page.get_by_role("link", name="Use a recovery code").is_visible()

    plain = open_browser(url.replace("127.0.0.1", PLAIN_HOST))
    plain.go("/sign-in/")
    plain.give_password("grace")
    plain.start_camera()
    assert "only over HTTPS" in plain.problem()
    plain.click("Use a recovery code")
    plain.fill(code=codes[0])
    plain.click("Continue")
    plain.see("Your account")


def test_trying_again_after_a_time_out_gives_a_fresh_challenge(installation, url, open_browser):
    def challenges():
        return query(installation, "SELECT id FROM biometrics_challenge WHERE username = 'mae'")

    tab = open_browser(url, head())
    tab.sign_up("mae")
    tab.actor.film = lambda angle: head().film(0) // 16
    tab.page.get_by_label("I agree").check()
    tab.start_camera()
    tab.page.get_by_text("Find more light").wait_for()
    video = tab.page.locator("video")
    assert video.evaluate("(v) => v.muted && v.playsInline && !v.paused")
    assert video.evaluate("(v) => getComputedStyle(v).transform").startswith("matrix(-1,")
    assert tab.serious_violations() == []

    with tab.page.expect_response(lambda response: response.status == 201):
        tab.page.get_by_label("Camera", exact=True).select_option("USB camera")
    assert tab.page.evaluate(CAMERAS) == [["Front camera", "ended"], ["USB camera", "live"]]
    assert len(challenges()) == 1

    query(installation, "UPDATE biometrics_challenge SET expires_at = '2000-01-01 00:00:00'")
    assert "took too long" in tab.problem()
    assert challenges() == []
    assert tab.page.evaluate(CAMERAS)[-1] == ["USB camera", "ended"]

    tab.actor = head()
    tab.click("Try again")
    tab.see("Save your recovery codes")
