"""The authorization endpoint. Every code comes from `_answer`, after the same checks."""

from django.contrib import messages
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from biometrics.models import User
from biometrics.oidc import authorizations, pages
from biometrics.oidc.demands import Demand, Refused
from biometrics.oidc.models import Application
from biometrics.return_urls import with_query
from biometrics.site_url import site_url
from biometrics.web import sessions


@csrf_exempt
@require_http_methods(["GET", "POST"])
@pages.showing_bad_requests
def authorize(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return pages.again_as_get(request)
    query = request.GET
    redirect_uri = query.get("redirect_uri", "")
    application = _application(query.get("client_id", ""), redirect_uri)
    try:
        return _answer(request, application, Demand.read(query, site_url(request)))
    except Refused as refused:
        return _refuse(request, redirect_uri, query.get("state", ""), refused)


@require_http_methods(["GET", "POST"])
@pages.showing_bad_requests
def resume(request: HttpRequest) -> HttpResponse:
    """Where the sign-in pages return to. Arriving here shows nothing, so all is checked again."""
    try:
        demand = Demand.of_ticket(request.GET.get("ticket", ""))
    except BadSignature:
        raise pages.BadRequest(_("This sign-in took too long, or its link was changed.")) from None
    application = _application(demand.client_id, demand.redirect_uri)
    try:
        return _answer(request, application, demand)
    except Refused as refused:
        return _refuse(request, demand.redirect_uri, demand.state, refused)


def _application(client_id: str, redirect_uri: str) -> Application:
    """Until both are known to be registered, an error must not redirect (RFC 6749, 4.1.2.1)."""
    application = pages.find_application(client_id)
    if not application.may_return_to(redirect_uri):
        raise pages.BadRequest(_("The application's redirect_uri is not registered here."))
    return application


def _answer(request: HttpRequest, application: Application, demand: Demand) -> HttpResponse:
    user, face = request.user, demand.face or application.needs_face
    resume_url = with_query(reverse("oidc:resume"), ticket=demand.ticket())
    if not (isinstance(user, User) and _meets(user, sessions.current(request), demand, face)):
        if "none" in demand.prompts:
            raise Refused("login_required", "The user has to sign in first.")
        if isinstance(user, User) and sessions.current(request).time > demand.asked_at:
            _check_subject(user, demand)
        text = (
            _("%s needs you to sign in with your face.") if face else _("Sign in to go on to %s.")
        )
        messages.info(request, text % application.name)
        return redirect(sessions.sign_in_url(resume_url, face=face))
    if "consent" in demand.prompts:
        if request.method != "POST":
            shares_name = "profile" in demand.scope.split()
            context = {"application": application, "action": resume_url, "shares_name": shares_name}
            return render(request, "oidc/consent.html", context)
        if "allow" not in request.POST:
            raise Refused("access_denied", "The user declined.")
    code = authorizations.issue_code(request, user, application, demand)
    return _send_back(request, demand.redirect_uri, code=code, state=demand.state)


def _meets(user: User, sign_in: sessions.SignIn, demand: Demand, face: bool) -> bool:
    return (
        # A session that our sign-in pages did not make has nothing true to put in `amr`.
        bool(sign_in.methods)
        # Nor does a face count once it has been erased.
        and sign_in.template_id == sessions.template_id_of(user)
        and (sessions.Method.FACE in sign_in.methods or not face)
        and demand.is_fresh(sign_in)
        and demand.subject in ("", str(user.pk))
    )


def _check_subject(user: User, demand: Demand) -> None:
    if demand.subject not in ("", str(user.pk)):
        raise Refused("login_required", "Another user than that of id_token_hint signed in.")


def _refuse(request: HttpRequest, redirect_uri: str, state: str, refused: Refused) -> HttpResponse:
    error = {"error": refused.code, "error_description": str(refused)}
    return _send_back(request, redirect_uri, **error, state=state)


def _send_back(request: HttpRequest, redirect_uri: str, **parameters: str) -> HttpResponse:
    # `iss` tells a client of several providers which one is answering (RFC 9207).
    return redirect(with_query(redirect_uri, **parameters, iss=site_url(request)))
