"""The whole loop on a real server, worker and broker, with real training."""

import os
import re
import signal
import subprocess
import time

import pytest

from tests import pictures
from tests.actors import SolidHead
from tests.e2e.shop import ID, PATIENCE, Admin, Shop, eventually, is_running, shop_of
from tests.fixtures.visitor import PASSWORD

pytestmark = pytest.mark.embedded

# On a busy test machine, a low-priority process would hardly run.
FULL_SPEED = {"FACEGATE_TRAINING_NICENESS": "0"}


def become_admin(tab, shop):
    tab.go(shop.setup_link)
    tab.fill(username="root", password1=PASSWORD, password2=PASSWORD)
    tab.page.keyboard.press("Enter")
    tab.see("Dashboard")


def test_the_loop_on_redis_survives_a_killed_worker_and_keeps_signing_in(site, redis):
    with shop_of(site, workers=2, REDIS_URL=redis.url, **FULL_SPEED) as shop:
        admin = Admin(shop)
        admin.label(shop.make_attempts())
        shipped = shop.version_in_use()

        command = site.start("retrain", stdout=subprocess.PIPE)
        try:
            eventually(shop.trainer)
            shop.kill_worker()
            assert not shop.sql("SELECT * FROM antispoof_gateversion")
            deadline = time.monotonic() + PATIENCE
            while shop.run()["state"] != "finished":
                assert shop.version_in_use() == shipped and time.monotonic() < deadline
                time.sleep(1)
            assert "An admin may promote it." in command.communicate(timeout=PATIENCE)[0]
        finally:
            command.kill()
        run = shop.run()
        assert (run["claims"], run["crashes"]) == (2, 1)
        assert not (site.home / "broker.sqlite3").exists()

        for path, version in (
            ("runs/1/promote", run["candidate_id"]),
            (f"gates/{run['candidate_id']}/roll-back", shipped),
        ):
            admin.post(path)
            time.sleep(1.1)
            shop.http.headers["Connection"] = "close"  # So that both workers get some.
            assert {shop.version_in_use() for _ in range(6)} == {version}
        assert run["candidate_id"] != shipped


def test_the_loop_on_the_embedded_broker_by_clicks_and_then_an_erasure(site, open_browser):
    with shop_of(site, **FULL_SPEED) as shop:
        answers = shop.make_attempts()
        shipped = shop.version_in_use()
        tab = open_browser(shop.server.url)
        page = tab.page
        become_admin(tab, shop)
        assert tab.serious_violations() == []

        tab.click("30 pictures to review")
        tab.see("Review")
        assert tab.serious_violations() == []
        for _ in answers:
            attempt = page.locator(".facts a").get_attribute("href")
            with page.expect_navigation():
                page.keyboard.press(answers[re.search(ID, attempt)[0]][0])

        tab.click("Go to the training runs")
        tab.click("Start a training run")
        page.get_by_role("progressbar").wait_for()
        page.get_by_role("heading", name=re.compile("Finished|Failed")).wait_for(
            timeout=PATIENCE * 1000
        )
        run = shop.run()
        assert "not met" not in page.locator(".conditions").inner_text(), run["figures"]
        assert page.get_by_role("img", name="Training loss").is_visible()
        assert tab.serious_violations() == []

        tab.click("Promote")
        page.get_by_text("is now active").wait_for()
        assert shop.version_in_use() == run["candidate_id"] != shipped
        tab.click("Roll back")
        page.get_by_text("is active again").wait_for()
        assert shop.version_in_use() == shipped

        tab.go("/admin/runs/1/reports/held_out-candidate")
        assert run["candidate_id"] in page.content()
        assert "image/jpeg" not in run["reports"]

        traces = traces_of(shop, "user-0")
        assert found_in(site.home, traces) == len(traces)
        shop.call("DELETE", "users/user-0")
        assert found_in(site.home, traces) == 0
        assert len(shop.sql("SELECT id FROM antispoof_datasetentry")) == 20
        assert found_in(site.home, [b"\xff\xd8\xff\xe0\x00\x10JFIF"]) == 0


def traces_of(shop, name):
    """The user's name, and pieces of their template and pictures that lie whole in the file."""
    (user,) = shop.sql("SELECT id FROM biometrics_user WHERE username = ?", name)[0]
    rows = shop.sql("SELECT ciphertext FROM biometrics_template WHERE user_id = ?", user)
    rows += shop.sql("SELECT ciphertext FROM antispoof_picture WHERE owner_id = ?", user)
    assert len(rows) == 11
    pieces = [blob[at : at + 24] for (blob,) in rows for at in range(8, len(blob) - 24, 2000)]
    whole = (shop.site.home / "facegate.sqlite3").read_bytes()
    found = [piece for piece in pieces if piece in whole]
    assert len(found) > 0.9 * len(pieces)
    return [name.encode(), *found]


def found_in(home, traces):
    everything = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    return sum(trace in everything for trace in traces)


def test_a_run_restarts_after_a_kill_an_erasure_or_a_stop_until_cancelled(site):
    with shop_of(site) as shop:
        admin = Admin(shop)
        admin.label(shop.make_attempts(users=4))
        admin.post("runs/start")
        trainer, _ = eventually(shop.trainer)
        eventually(lambda: os.getpriority(os.PRIO_PROCESS, trainer) >= min(os.nice(0) + 10, 19))

        shop.kill_worker()
        os.kill(eventually(shop.trainer)[0], signal.SIGKILL)
        eventually(lambda: shop.run()["claims"] == 3)

        eventually(shop.trainer)
        query = (
            "SELECT username FROM biometrics_user u JOIN antispoof_picture p ON p.owner_id = u.id "
            "JOIN antispoof_datasetentry e ON e.picture_id = p.id WHERE NOT held_out"
        )
        shop.call("DELETE", f"users/{shop.sql(query)[0][0]}")
        eventually(lambda: shop.run()["claims"] == 4)

        os.kill(eventually(shop.trainer)[1], signal.SIGTERM)
        eventually(lambda: shop.run()["claims"] == 5)

        trainer, worker = eventually(shop.trainer)
        admin.post("runs/1/cancel")
        eventually(lambda: not is_running(trainer) and not any((site.home / "training").iterdir()))
        assert (shop.run()["state"], shop.run()["crashes"]) == ("cancelled", 2)
        assert not shop.sql("SELECT * FROM antispoof_gateversion")
    assert not is_running(worker)


def test_beat_and_a_worker_of_their_own_expire_what_is_overdue(site):
    with site.serve() as server:
        shop = Shop(site, server)
        shop.call("POST", "users/ada/faces", pictures.OWNER, consent=True, keep_images=True)
        assert shop.sql("UPDATE antispoof_picture SET expires_at = created_at RETURNING id")
    processes = [site.start(command) for command in ("worker", "beat")]
    try:
        eventually(lambda: not shop.sql("SELECT id FROM antispoof_picture"))
    finally:
        for process in processes:
            process.terminate()
    assert [process.wait(60) for process in processes] == [0, 0]


def test_an_admin_records_samples_with_their_camera(site, open_browser):
    with site.serve() as server:
        shop = Shop(site, server)
        tab = open_browser(server.url, SolidHead())
        become_admin(tab, shop)

        tab.fault = "NotAllowedError"
        tab.page.get_by_role("link", name="Record samples").click()
        tab.page.locator("[data-error=denied]").wait_for()
        tab.fault = None
        tab.page.get_by_label("The camera will see").select_option("screen")
        tab.page.get_by_role("button", name="Record").click()
        tab.page.locator("progress:not([value='0'])").wait_for()
        tab.click("Stop")
        added = tab.page.get_by_text("Pictures added").inner_text()

        rows = shop.sql("SELECT label, attack, source FROM antispoof_picture")
        assert added == f"Pictures added: {len(rows)}"
        assert set(map(tuple, rows)) == {("spoof", "screen", "recording")}
