"""Who gets into each route. One with no rule here fails, so none is added without a decision."""

import copy
import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client as Browser
from django.urls import get_resolver
from django.utils.timezone import now

from antispoof.models import GateVersion, Promotion, TrainingRun
from biometrics.models import AuditEvent, Scope, Template, User
from biometrics.oidc.models import Application
from tests.fixtures.api import Api
from tests.fixtures.staff import logged, signed_in, stored

ADMINS = {"admin"}
STAFF = ADMINS | {"reviewer"}
USERS = STAFF | {"user"}
ANYONE = USERS | {"anonymous", *Scope.values}

API = {
    "api/v1/verify": {"POST": {"verify"}},
    "api/v1/users/<text:username>/faces": {"POST": {"enroll"}, "PUT": {"enroll"}},
    "api/v1/users/<text:username>": {
        "GET": {"enroll", "verify", "audit", "erase"},
        "PATCH": {"enroll"},
        "DELETE": {"erase"},
    },
    "api/v1/attempts": {"GET": {"audit"}},
    "api/v1/sessions": {"POST": {"enroll", "verify"}},
    "api/v1/sessions/<uuid:session_id>": {"GET": {"enroll", "verify"}},
}
PAGES = [
    (
        ANYONE,
        """
        / /sign-in/ /reset/ /sign-out/ /admin/password_change/ /healthz /readyz
        /api/v1/openapi.json /api/v1/docs /.well-known/jwks.json
        /.well-known/openid-configuration /oidc/jwks.json /oidc/logout /oidc/logout/confirm
        """,
    ),
    (
        USERS,
        """
        /enroll/ /account/ /account/confirm/ /account/browsers/<uuid:device_id>/revoke/
        /account/codes/ /account/codes/first/ /account/password/ /account/pictures/
        /account/data/ /account/face/delete/ /account/delete/
        """,
    ),
    (
        STAFF,
        """
        /admin/ /admin/logout/ /admin/password_change/done/ /admin/jsi18n/
        /admin/attempts.csv /admin/pictures/<uuid:pk>.jpg /admin/review/ /admin/review/<uuid:pk>/
        /admin/runs/<int:pk>/progress /admin/runs/<int:pk>/reports/<slug:name>
        /admin/r/<path:content_type_id>/<path:object_id>/
        /admin/^(?P<app_label>biometrics|antispoof|oidc)/$ /admin/(?P<url>.*)$
        """,
    ),
    (
        ADMINS,
        """
        /admin/invite/ /admin/record/ /admin/record/frame /admin/runs/start
        /admin/runs/<int:pk>/cancel /admin/runs/<int:pk>/promote /admin/gates/<version>/roll-back
        """,
    ),
]
# No role opens these. They need a link, a token, an application or a sign-in that is under way.
CLOSED = """
    /sign-up/ /invitation/<token> /reset/<token> /setup/<token> /sign-in/face/ /sign-in/code/
    /capture/<token> /capture/<token>/cancel /metrics /admin/autocomplete/ /admin/login/
    /oidc/authorize /oidc/continue /oidc/token /oidc/userinfo /oidc/revoke
"""
# Who may list a model in the admin, and who may at most add to it or delete from it.
MODELS = {
    "antispoof/picture": (STAFF, ADMINS),
    "antispoof/promotion": (STAFF, set()),
    "antispoof/trainingrun": (STAFF, set()),
    "biometrics/apikey": (ADMINS, ADMINS),
    "biometrics/attempt": (STAFF, set()),
    "biometrics/auditevent": (ADMINS, set()),
    "biometrics/client": (ADMINS, ADMINS),
    "biometrics/template": (ADMINS, set()),
    "biometrics/user": (ADMINS, ADMINS),
    "oidc/application": (ADMINS, ADMINS),
}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
SIGN_IN = ("/sign-in/", "/admin/login/")


def routes(patterns, prefix="/"):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


@pytest.fixture
def walk(db):
    """Gives the roles that a route admits. Each request is undone afterwards."""
    callers = {role: signed_in(role) for role in USERS} | {"anonymous": Browser()}
    callers |= {scope: Api(scopes=[scope]) for scope in Scope.values}
    logged(), stored(), TrainingRun.objects.create()
    AuditEvent.objects.create()
    Application.objects.create(name="notes")
    Template.objects.create(user=User.objects.create_user("ada"), photos=1)
    Promotion.objects.create(gate=GateVersion.objects.create(version="x"), rolled_back_at=now())

    def gets_in(caller, method, path, refusals):
        caller = copy.copy(caller)
        caller.cookies = copy.deepcopy(caller.cookies)
        with transaction.atomic():
            response = caller.generic(method, path)
            transaction.set_rollback(True)
        if path == "/admin/logout/" and response.get("Location") == "/admin/":
            return False
        target = response.get("Location", "").partition("?")[0]
        # A posted authorization request is only repeated as a GET, which is walked too.
        sent_back = target in SIGN_IN or target == path == "/oidc/authorize"
        return response.status_code not in refusals and not sent_back

    def admitted(route, methods=("GET", "POST"), refusals=(401, 403, 405), row=1):
        path = re.sub(r"<uuid:\w+>", str(uuid4()), route.replace("<path:object_id>", str(row)))
        path = re.sub(r"\^?\(\?P.*", "antispoof/" if "app_label" in path else "other", path)
        path = re.sub(r"<[\w:]+>", "1", path)
        return {
            role
            for role, caller in callers.items()
            if any(gets_in(caller, method, path, refusals) for method in methods)
        }

    return admitted


def faults(route, walk):
    model = re.match(r"/admin/(\w+/\w+)/(?:<path:object_id>/)?(\w*)", route)
    if route[1:] in API:
        for method in METHODS:
            yield walk(route, [method]) ^ API[route[1:]].get(method, set())
    elif route in CLOSED.split():
        yield walk(route, METHODS, range(400, 500))
    elif rules := [who for who, listed in PAGES if route in listed.split()]:
        yield walk(route) ^ rules[0]
    elif model and model[1] in MODELS:
        readers, writers = MODELS[model[1]]
        row = apps.get_model(model[1].replace("/", ".")).objects.first().pk
        admitted = walk(route, ["GET"] if model[2] == "change" else ["GET", "POST"], row=row)
        if model[2] in ("add", "delete"):
            yield admitted - writers
        elif "object_id" in route and model[2] != "change":
            yield admitted ^ STAFF  # These only redirect.
        else:
            yield admitted ^ readers
    else:
        yield {"no rule is stated"}


def test_every_route_admits_exactly_whom_its_rule_names(walk):
    everything = sorted(set(routes(get_resolver().url_patterns)))
    wrong = {route: roles for route in everything for roles in faults(route, walk) if roles}
    assert not wrong, "\n".join(map(str, wrong.items()))
