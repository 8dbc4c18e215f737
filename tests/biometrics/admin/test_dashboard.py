from datetime import timedelta

from django.utils import timezone

from biometrics import engine, lockout
from biometrics.models import Factor, User
from tests.fixtures.staff import logged


def test_a_new_site_shows_its_models_and_no_figures(admin):
    page = admin.get("/admin/").text
    assert engine.pipeline().gate.version in page
    assert engine.active_matcher().version in page
    assert "No face has reached the gate" in page


def test_attempts_are_counted_by_outcome_within_the_period(admin):
    for reason in ("match", "match", "spoof", "no_match", "no_face", "wrong_turn"):
        logged(reason)
    logged("spoof", created_at=timezone.now() - timedelta(days=3))
    logged("spoof", created_at=timezone.now() - timedelta(days=31))

    def counts(period):
        outcomes = admin.get("/admin/", {"period": period}).context["outcomes"]
        return {key: count for key, _, count in outcomes}

    assert counts("day") == {"accepted": 2, "mismatch": 1, "spoof": 1, "other": 2}
    assert counts("month")["spoof"] == counts("nonsense")["spoof"] == 2


def test_scores_are_drawn_on_their_side_of_the_threshold(admin):
    for score, took in ((0.1, 10), (0.11, 20), (1.0, 90)):
        logged(spoof_score=score, spoof_threshold=0.4, duration=took, timings={"gate": took / 2})
    context = admin.get("/admin/").context

    chart = context["spoof_scores"]
    assert chart.threshold.at == 40
    assert [(bar.series, bar.x < 40, bar.height) for bar in chart.blocks] == [
        ("passed", True, 100),
        ("stopped", False, 50),
    ]
    assert [(row.median, row.slow) for row in context["latencies"]] == [(20, 90), (10, 45)]


def test_locked_users_are_named_but_guesses_at_unknown_names_are_not(admin):
    for who in (User.objects.create_user("ada"), "nobody"):
        for _ in range(lockout.FREE_FAILURES):
            lockout.reserve(lockout.Counter.of(who, Factor.PASSWORD, "web")).fail()
    response = admin.get("/admin/")
    assert response.context["locked_count"] == 1
    assert [user.username for user in response.context["locked"]] == ["ada"]
