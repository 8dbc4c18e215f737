import base64
from datetime import UTC, datetime, timedelta

import pytest

from biometrics.models import Attempt
from tests.fixtures.api import Api, problem

START = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def log(api):
    for day, reason in enumerate(["match", "spoof", "no_match", "match", "match"]):
        Attempt.objects.create(
            client=api.client,
            created_at=START + timedelta(days=day),
            kind="verify",
            username=f"user{day}",
            reason=reason,
            accepted=reason == "match",
            distance=0.3,
        )


def days(page):
    return [int(attempt["username"][-1]) for attempt in page["results"]]


def test_pages_run_newest_first_to_the_end(api):
    first = api.get("/api/v1/attempts", {"limit": 3}).json()
    second = api.get(first["next"]).json()
    assert (days(first), days(second), second["next"]) == ([4, 3, 2], [1, 0], None)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"username": " USER1"}, [1]),
        ({"reason": "no_match"}, [2]),
        ({"accepted": "false"}, [2, 1]),
        ({"kind": "enroll"}, []),
        ({"since": "2026-01-02T00:00Z", "until": "2026-01-04"}, [2, 1]),
    ],
)
def test_filters(api, query, expected):
    assert days(api.get("/api/v1/attempts", query).json()) == expected


@pytest.mark.parametrize(
    "query",
    [
        {"since": "yesterday"},
        {"since": "0001-01-01T00:00+10:00"},
        {"limit": 501},
        {"reason": "typo"},
        {"username": "\0"},
        {"cursor": base64.b64encode(b"p=soon").decode()},
        {"cursor": base64.b64encode(b"p=0001-01-01T00:00%2B10:00").decode()},
    ],
)
def test_a_bad_filter_is_named(api, query):
    response = api.get("/api/v1/attempts", query)
    assert problem(response) == (400, "invalid_request")
    assert response.json()["detail"].startswith(*query)


def test_scores_need_their_scope(api):
    assert b"distance" not in api.get("/api/v1/attempts").content
    page = Api(scopes=["audit", "scores"]).get("/api/v1/attempts").json()
    assert page["results"][0]["scores"]["distance"] == 0.3
