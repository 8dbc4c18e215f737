"""The page of a hosted session. It never reads or makes a sign-in to this site."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from biometrics import challenges, hosted
from biometrics.attempts import Origin
from biometrics.lockout import LockedOut
from biometrics.models import Attempt, HostedSession
from biometrics.web import capture
from biometrics.web.forms import ConsentForm

COOKIE = "facegate_capture"


class HostedView(capture.CaptureView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        session = hosted.of_link(kwargs["token"])
        secret = hosted.bind(session) if session and request.method == "GET" else None
        if session is None or not (secret or _is_mine(request, session)):
            return _gone(request) if request.method == "GET" else capture.elsewhere(request.path)
        if session.status != HostedSession.Status.PENDING:
            url = hosted.way_back(session)
            return redirect(url) if request.method == "GET" else capture.elsewhere(url)

        self.session, self.client = session, session.key.client
        self.enrolling = session.kind == Attempt.Kind.ENROLL
        self.form_class = ConsentForm if self.enrolling else forms.Form
        try:
            response = super().dispatch(request, *args, **kwargs)
        except hosted.NotEnrolled:
            return capture.error(409, "not_enrolled", _("No face is enrolled for this account."))
        if secret:
            response.set_cookie(
                COOKIE,
                secret,
                max_age=hosted.LIFETIME + hosted.READABLE_FOR,
                # Each link has a cookie of its own, so two can be open side by side.
                path=request.path,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        context = {
            "session": self.session,
            "client": self.client.name,
            "enrolling": self.enrolling,
            "consent": self._consent(),
            "token": token,
        }
        return render(request, "web/hosted.html", context)

    def holder(self) -> str:
        return hosted.holder_of(self.session)

    def begin(self, form: forms.Form) -> UUID:
        origin = Origin.of_client(self.request, self.client)
        return hosted.begin(self.session, origin, self._consent())

    def accept(self, answer: challenges.Answer) -> JsonResponse:
        assert answer.attempt
        hosted.note(self.session, answer.attempt)
        return JsonResponse({"next": hosted.way_back(self.session)})

    def refuse(self, attempt: Attempt) -> JsonResponse:
        hosted.note(self.session, attempt)
        return super().refuse(attempt)

    def explain(self, locked: LockedOut) -> str:
        if locked.retry_after is None:
            # A client's user has no recovery codes of ours.
            return (
                _("Your face check is off after too many failures. Ask %s for help.") % self.client
            )
        return super().explain(locked)

    def _consent(self) -> str:
        return _(
            "I agree that this site may make a face template from my camera's pictures, and keep "
            "it to check for %(client)s that it is me, until %(client)s deletes it. I can ask "
            "them to at any time."
        ) % {"client": self.client.name}


@require_POST
def cancel(request: HttpRequest, token: str) -> HttpResponse:
    session = hosted.of_link(token)
    if session is None or not _is_mine(request, session):
        return _gone(request)
    hosted.cancel(session)
    return redirect(hosted.way_back(session))


def _is_mine(request: HttpRequest, session: HostedSession) -> bool:
    return hosted.is_bound_to(session, request.COOKIES.get(COOKIE, ""))


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "web/hosted_gone.html", status=404)
