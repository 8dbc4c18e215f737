"""Walks the API, the pages, OpenID Connect and the admin, and times each request on the way.

It runs in a process of the site, so there is no socket, and the queries can be counted.
"""

import time
from collections import defaultdict
from statistics import median, median_low
from urllib.parse import urlsplit

from django.core.signals import request_finished, request_started
from django.db import connection
from django.urls import resolve

from antispoof.models import Picture, TrainingRun
from benchmarks import admin_pages
from biometrics import keys
from biometrics.models import Attempt, Client, User
from tests import pictures
from tests.fixtures import staff
from tests.fixtures.api import Api
from tests.fixtures.browser import PASSWORD
from tests.fixtures.relying_party import CALLBACK, RelyingParty, granted
from tests.fixtures.visitor import ENROLL, Visitor, enrolled

OPEN_PAGES = (
    *("/", "/sign-in/", "/sign-up/", "/reset/", "/healthz", "/readyz", "/api/v1/docs"),
    *("/api/v1/openapi.json", "/.well-known/jwks.json", "/.well-known/openid-configuration"),
    "/oidc/jwks.json",
)
ACCOUNT_PAGES = ("", "data/", "codes/", "password/", "face/delete/", "delete/")
ADMIN_PAGES = (
    *("attempts.csv", "review/", "record/", "pictures/{picture}.jpg", "antispoof/picture/"),
    *("antispoof/promotion/", "antispoof/trainingrun/", "antispoof/trainingrun/{run}/change/"),
    *("biometrics/attempt/{attempt}/change/", "biometrics/user/{user}/change/"),
    *("biometrics/user/?q=r-77", "biometrics/template/", "biometrics/apikey/"),
    *("biometrics/client/", "biometrics/auditevent/", "oidc/application/"),
)


class Recorder:
    def __init__(self):
        self.requests, self.queries = defaultdict(list), 0
        request_started.connect(self.start)
        request_finished.connect(self.finish)
        connection.execute_wrappers.append(self.count)

    def start(self, environ, **_):
        path, query = environ["PATH_INFO"], environ.get("QUERY_STRING")
        # Elsewhere a query holds one-time values.
        shown = f"?{query}" if query and path.startswith(("/admin/", "/api/")) else ""
        self.name = f"`{environ['REQUEST_METHOD']} /{resolve(path).route}{shown}`"
        self.queries, self.started = 0, time.perf_counter()

    def count(self, execute, *arguments):
        self.queries += 1
        return execute(*arguments)

    def finish(self, **_):
        self.requests[self.name].append((time.perf_counter() - self.started, self.queries))

    def medians(self):
        return {
            name: (1000 * median(s for s, _ in each), median_low(queries for _, queries in each))
            for name, each in self.requests.items()
        }


def measure(repeats):
    api, admin, application = Api(), staff.signed_in("admin"), RelyingParty()
    key = keys.create_key(Client.objects.get(name="shop"), ["verify"], returns_to=[CALLBACK])
    recorder = Recorder()
    for number in range(repeats + 1):
        # The first walk loads the models and the templates.
        if number == 1:
            recorder.requests.clear()
        _api(api, f"user-{number}", key)
        _account(f"member-{number}", application)
        _admin(admin)
    _challenges("newcomer")
    return recorder.medians()


def _api(api, name, hosting_key):
    user = f"/api/v1/users/{name}"
    _ok(api.enroll(name, pictures.OWNER, method="PUT"))
    assert api.reason(name, pictures.OWNER_AGAIN) == "match"
    _ok(api.get(user))
    _ok(api.patch(user, {"keep_images": False}, "application/json"))
    for query in ("", "?limit=500", "?username=user-7", "?kind=enroll", "?accepted=false"):
        _ok(api.get(f"/api/v1/attempts{query}"))
    wish = {"kind": "verify", "username": name, "return_url": CALLBACK}
    host = {"headers": {"Authorization": f"Bearer {hosting_key}"}}
    session = _ok(api.post("/api/v1/sessions", wish, "application/json", **host), 201).json()
    _ok(Visitor().get(urlsplit(session["url"]).path))
    _ok(api.get(f"/api/v1/sessions/{session['id']}", **host))
    _ok(api.delete(user), 204)
    _ok(api.enroll(f"new-{name}", pictures.OWNER), 201)


def _account(name, application):
    visitor = Visitor()
    for path in OPEN_PAGES:
        visitor.get(path)
    visitor.sign_in_with_code(enrolled(name))
    for path in ACCOUNT_PAGES:
        _ok(visitor.get(f"/account/{path}"))
    tokens = granted(application.refresh(application.tokens(visitor)))
    assert application.works(tokens)
    _ok(application.post("/oidc/revoke", token=tokens["refresh_token"]))
    _ok(visitor.get("/oidc/logout"))
    _ok(visitor.post("/account/delete/"), 302)


def _challenges(name):
    """Played once, since each takes seconds and sends many frames."""
    visitor = Visitor()
    User.objects.create_user(name, PASSWORD)
    _ok(visitor.give_password(name), 302)
    _ok(visitor.get(ENROLL))
    _ok(visitor.play(ENROLL, consent="on"))
    visitor.sign_out().sign_in(name)


def _admin(admin):
    ids = {
        "picture": Picture.objects.first().pk,
        "run": TrainingRun.objects.get_or_create()[0].pk,
        "attempt": Attempt.objects.first().pk,
        "user": User.objects.get(username="user-7").pk,
    }
    lists = (admin_pages.HELD_TO_THE_BAR | admin_pages.OTHERS).values()
    for path in (*lists, *(f"/admin/{each.format(**ids)}" for each in ADMIN_PAGES)):
        # Reading it drains a streamed answer.
        _ok(admin.get(path)).getvalue()


def _ok(response, status=200):
    assert response.status_code == status, (response.request["PATH_INFO"], response.status_code)
    return response
