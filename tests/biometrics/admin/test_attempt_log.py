import csv
import io
from datetime import UTC, datetime

import pytest

from biometrics.admin import csv_export
from biometrics.models import Attempt, User
from biometrics.reasons import Reason
from tests import pictures
from tests.fixtures.staff import audited, logged

LOG = "/admin/biometrics/attempt/"


def listed(browser, **query):
    return {each.username for each in browser.get(LOG, query).context["cl"].result_list}


def exported(browser, **query):
    response = browser.get("/admin/attempts.csv", query)
    assert response.streaming
    return b"".join(response.streaming_content).decode("utf-8-sig")


def test_search_takes_a_name_part_of_one_an_address_or_an_id(reviewer):
    User.objects.create_user("adalbert")
    logged(username="adalbert", address="192.0.2.7")
    other = logged("not_enrolled", username="grace")

    assert listed(reviewer, q=" GRACE ") == listed(reviewer, q=other.pk) == {"grace"}
    assert listed(reviewer, q="dalb") == listed(reviewer, q="192.0.2.7") == {"adalbert"}
    assert listed(reviewer, q="%") == set()
    assert listed(reviewer, reason__exact="not_enrolled") == {"grace"}


def test_dates_drill_down_from_years_to_days(reviewer):
    for day in ("2023-12-31", "2024-01-31", "2024-12-30", "2024-12-31"):
        logged(username=day, created_at=datetime.fromisoformat(f"{day}T23:59").replace(tzinfo=UTC))

    def offered(**query):
        dates = reviewer.get(LOG, query).context["cl"].filter_specs[0]
        return [value for value, _ in dates.lookup_choices]

    assert offered() == ["2023", "2024"]
    assert offered(date="2024") == ["2024", "2024-01", "2024-12"]
    assert offered(date="2024-12-30") == ["2024", "2024-12", "2024-12-30", "2024-12-31"]
    assert listed(reviewer, date="2024-12") == {"2024-12-30", "2024-12-31"}
    for nonsense in ("soon", "9999", "2024-13", "1-2-3-4"):
        assert reviewer.get(LOG, {"date": nonsense}).status_code == 302


def test_the_page_of_an_attempt_says_where_it_stopped(api, ada, reviewer):
    attempt_id = api.verify("ada", pictures.recapture()).json()["attempt_id"]
    stages = reviewer.get(f"{LOG}{attempt_id}/change/").context["stages"]

    assert [stage.state for stage in stages] == [*["passed"] * 4, "stopped", "skipped", "skipped"]
    assert f"{Attempt.objects.get(pk=attempt_id).spoof_score:.3f}" in stages[4].text


def test_the_page_of_a_browsers_attempt_shows_the_challenge_that_it_passed(reviewer):
    attempt = logged(timings={"challenge": 250})
    stages = reviewer.get(f"{LOG}{attempt.pk}/change/").context["stages"]
    assert ("Challenge", "passed", 250) in [(s.name, s.state, s.milliseconds) for s in stages]


def test_every_refusal_is_explained_by_one_stage(reviewer):
    for reason in set(Reason.values) - {"match", "enrolled"}:
        stages = reviewer.get(f"{LOG}{logged(reason).pk}/change/").context["stages"]
        assert [stage.state for stage in stages].count("stopped") == 1


def test_a_filter_that_the_database_cannot_take_is_a_bad_request(reviewer):
    for query in ({"created_at__gte": "0001-01-01T00:00+10:00"}, {"reason__exact": "\0"}):
        for path in (LOG, "/admin/attempts.csv"):
            assert reviewer.get(path, query).status_code == 400


def test_not_even_an_admin_can_change_the_log(admin):
    attempt = logged()
    for path in ("add/", f"{attempt.pk}/change/", f"{attempt.pk}/delete/"):
        assert admin.post(LOG + path, {"post": "yes"}).status_code == 403


def test_markup_in_a_name_stays_text(reviewer):
    attempt = logged(username="<b>ada</b>", user_agent="<b>agent</b>")
    for path in (LOG, f"{LOG}{attempt.pk}/change/"):
        assert "&lt;b&gt;ada" in (page := reviewer.get(path).text)
        assert "<b>a" not in page


def test_the_export_holds_each_selected_attempt_once(reviewer, monkeypatch):
    monkeypatch.setattr(csv_export, "BATCH", 2)
    instant = datetime.now(UTC)
    wanted = [logged(created_at=instant, username="zoë\nb", distance=-0.5) for _ in range(5)]
    logged("spoof")

    rows = list(csv.DictReader(io.StringIO(exported(reviewer, reason__exact="match"))))
    assert sorted(row["id"] for row in rows) == sorted(str(each.pk) for each in wanted)
    assert (rows[0]["username"], rows[0]["distance"]) == ("zoë\nb", "-0.5")
    assert audited() == [("the-reviewer", "export_attempts")]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_exported_cell_can_run_as_a_formula(reviewer, separator):
    for text in ("=1+1", "+1", "-1", "@sum", " =1", "\t=1", "a;=1", "a\n=1", "a\r=1", 'a;"=1'):
        logged(username=text, user_agent=text)
    rows = csv.reader(io.StringIO(exported(reviewer), newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]
