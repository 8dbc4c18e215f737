import json
import shutil

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from biometrics import engine, matching
from biometrics.models import Attempt, Template, User
from ml.matching.calibration import Adjustment
from ml.networks.sources import SFACE
from tests import pictures
from tests.fixtures.matching import write_people
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _forget_choices():
    yield
    shutil.rmtree(matching.folder(), ignore_errors=True)


@pytest.fixture
def facegate(capsys):
    def run(*arguments, status=0):
        try:
            call_command(*map(str, arguments))
        except SystemExit as stop:
            assert stop.code == status
        else:
            assert status == 0
        return capsys.readouterr().out

    return run


def test_the_rate_sets_the_threshold_that_attempts_are_judged_by(api, ada, settings):
    for settings.FACEGATE_FALSE_MATCH_RATE in (1e-5, 1e-4, 1e-3):
        api.verify("ada", OWNER_AGAIN)
    logged = Attempt.objects.filter(kind="verify").order_by("created_at")
    strict, usual, loose = (attempt.distance_threshold for attempt in logged)
    assert strict < usual < loose


def test_a_rate_that_no_calibration_shows_stops_the_start(site):
    site.variables["FACEGATE_FALSE_MATCH_RATE"] = "1e-6"
    result = site.run("use_embedder")
    assert result.returncode == 1
    assert "FACEGATE_FALSE_MATCH_RATE must be a number from 1e-05 to 0.01" in result.stderr


def test_switching_embedders_locks_nobody_out(api, ada, facegate, sface_folder):
    assert "old embedder: 1." in facegate("use_embedder", "sface", "--folder", sface_folder)
    assert api.enroll("grace", STRANGER).json()["embedder"] == "sface"
    assert [api.reason("ada", file) for file in (OWNER_AGAIN, STRANGER)] == ["match", "no_match"]
    assert [api.reason("grace", file) for file in (STRANGER, OWNER)] == ["match", "no_match"]

    assert api.enroll("ada", OWNER, method="PUT").json()["embedder"] == "sface"
    assert "old embedder: 0." in facegate("use_embedder")
    assert "old embedder: 2." in facegate("use_embedder", "dlib")
    assert api.reason("ada", OWNER_AGAIN) == "match"


def test_sface_outlives_its_folder_and_the_cache(
    api, facegate, sface_folder, tmp_path, monkeypatch
):
    shutil.copy(sface_folder / SFACE.filename, tmp_path)
    facegate("use_embedder", "sface", "--folder", tmp_path)
    api.enroll("ada", OWNER)
    (tmp_path / SFACE.filename).unlink()
    monkeypatch.setenv("FACEGATE_CACHE", str(tmp_path))
    matching._shipped.cache_clear()
    assert api.reason("ada", OWNER_AGAIN) == "match"


def test_missing_or_wrong_weights_change_nothing(facegate, tmp_path):
    with pytest.raises(CommandError, match=SFACE.filename):
        facegate("use_embedder", "sface", "--folder", tmp_path)
    (tmp_path / SFACE.filename).write_bytes(b"version https://git-lfs.github.com/spec/v1")
    with pytest.raises(CommandError, match="not the expected file"):
        facegate("use_embedder", "sface", "--folder", tmp_path)
    assert engine.active_matcher().name == "dlib"


def test_the_admin_sees_who_is_left_on_an_old_embedder(api, ada, client):
    api.enroll("<b>grace", STRANGER)
    Template.objects.exclude(user=ada).update(embedder="sface")
    client.force_login(User.objects.create_superuser("root"))
    page = client.get(reverse("admin:biometrics_template_changelist"), {"embedder": "old"})
    assert [each.user.username for each in page.context["cl"].result_list] == ["<b>grace"]
    assert "old embedder: 1." in page.text and "&lt;b&gt;grace" in page.text


def test_enroll_folder_enrolls_whom_it_can_and_gives_each_cause(api, facegate, tmp_path):
    people = {
        "Ada": [OWNER, pictures.blank(), b"notes", OWNER_AGAIN],
        "many": [STRANGER] * 6,
        "fake": [OWNER, pictures.recapture()],
        "mixed": [OWNER, STRANGER],
        "dark": [pictures.dark()],
        "empty": [],
        "line\nbreak": [OWNER],
        "twin": [OWNER],
        "twin ": [STRANGER],
        ".hidden": [OWNER],
    }
    report = facegate("enroll_folder", write_people(tmp_path, people), "--client=shop", status=1)
    for line in (
        "Ada: enrolled. 2 of 4 files used.\n  Ada/1.jpg: no_face",
        "Ada/2.jpg: not_an_image",
        "many/5.jpg: unused",
        "fake: refused. spoof",
        "fake/1.jpg: spoof",
        "mixed: refused. different_people",
        "dark/0.jpg: low_quality",
        "empty: refused",
        "'line\\nbreak': refused",
        "twin: refused. Another folder",
        "2 enrolled, 0 already enrolled, 7 refused",
    ):
        assert line in report
    assert {user.username for user in api.client.users.all()} == {"ada", "many"}
    assert "operator attests" in api.client.users.get(username="ada").consents.get().wording
    assert api.reason("ada", OWNER_AGAIN) == "match"


def test_enroll_folder_never_overwrites_and_can_run_again(api, ada, facegate, tmp_path):
    write_people(tmp_path, {"ADA": [STRANGER], "grace": [STRANGER]})
    assert "1 enrolled, 1 already" in facegate("enroll_folder", tmp_path, "--client=shop")
    stored = list(Template.objects.order_by("pk").values())
    assert "0 enrolled, 2 already" in facegate("enroll_folder", tmp_path, "--client=shop")
    assert list(Template.objects.order_by("pk").values()) == stored
    assert api.reason("ada", STRANGER) == "no_match"


def test_enroll_folder_names_what_is_wrong_with_its_arguments(api, facegate, tmp_path):
    facegate("create_key", "wiki", "--site-accounts")
    for folder, client, message in (
        (tmp_path, "shpo", "No client is named shpo"),
        (tmp_path, "wiki", "no users of its own"),
        (tmp_path, "shop", "no subfolders"),
        (tmp_path / "missing", "shop", "No such file"),
    ):
        with pytest.raises(CommandError, match=message):
            facegate("enroll_folder", folder, "--client", client)


def test_evaluate_matching_reports_rates_failures_groups_and_plots(facegate, tmp_path):
    people = {
        "ada": [OWNER, OWNER_AGAIN, pictures.tilted(), pictures.filling_the_frame(), b""],
        "grace": [STRANGER, pictures.blank()],
    }
    folder, groups = write_people(tmp_path / "people", people), tmp_path / "groups.csv"
    groups.write_text("person,site\nada,north\ngrace,north\n")
    arguments = ("evaluate_matching", folder, "--groups", groups, "--plot", tmp_path / "det.svg")
    report = json.loads(facegate(*arguments, "--json"))
    assert report["threshold"] == engine.active_matcher().threshold
    assert (report["photos"], report["no_face"], report["unreadable"]) == (7, 1, 1)
    for case, genuine in (("single", 6), ("three_photos", 4)):
        errors = report[case]
        assert (errors["fmr"], errors["fnmr"], errors["genuine_trials"]) == (0, 0, genuine)
        assert errors["fmr_interval"]["high"] > 0.3
        assert report["groups"]["site"]["north"][case] == errors
    assert report["plots"] == [str(tmp_path / name) for name in ("det.svg", "det-1.svg")]
    assert "site: north" in (tmp_path / "det-1.svg").read_text()
    assert "site = north: 2 people, 7 files, 1 with no face" in facegate(*arguments)
    assert not Attempt.objects.exists()


def test_calibrate_refuses_too_few_people_and_keeps_the_threshold(facegate, tmp_path):
    before = engine.active_matcher().threshold
    with pytest.raises(CommandError, match="2 people with 2 usable photos are too few"):
        facegate("calibrate", write_people(tmp_path, {"ada": [OWNER], "grace": [STRANGER]}))
    assert engine.active_matcher().threshold == before


def test_calibrate_sets_the_threshold_until_it_is_reset(facegate, data, tmp_path, settings):
    settings.FACEGATE_FALSE_MATCH_RATE = 1e-2
    for person in sorted((data / "lfw/fit").iterdir())[:30]:
        (tmp_path / person.name).symlink_to(person)
    shipped = engine.active_matcher().threshold
    assert "by your calibration" in facegate("calibrate", tmp_path)
    assert 0 < abs(engine.active_matcher().threshold - shipped) < 0.05
    facegate("calibrate", "--reset")
    assert engine.active_matcher().threshold == shipped


def test_a_calibration_reaches_a_running_server_and_only_its_own_embedder(api, ada):
    matching.adjust("sface", Adjustment([(1e-4, -1)], 0))
    assert api.reason("ada", OWNER_AGAIN) == "match"
    matching.adjust("dlib", Adjustment([(1e-4, -1)], 0))
    assert api.reason("ada", OWNER_AGAIN) == "no_match"
