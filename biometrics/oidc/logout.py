"""Signing out at an application's request (OpenID Connect RP-Initiated Logout 1.0)."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from biometrics.oidc import authorizations, id_tokens, pages
from biometrics.return_urls import with_query
from biometrics.site_url import site_url


@csrf_exempt
@require_http_methods(["GET", "POST"])
@pages.showing_bad_requests
def logout(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return pages.again_as_get(request)
    destination, sid = _read(request)
    if not request.user.is_authenticated:
        return redirect(destination)
    # Any site can link here. Only an ID token from this very session spares the question.
    if sid is None or sid != request.session.get(authorizations.SID):
        return render(request, "oidc/logout.html", {"destination": destination})
    auth.logout(request)
    return redirect(destination)


@require_POST
@pages.showing_bad_requests
def confirm(request: HttpRequest) -> HttpResponse:
    destination, _sid = _read(request)
    auth.logout(request)
    return redirect(destination)


def _read(request: HttpRequest) -> tuple[str, str | None]:
    """Where to go afterwards, and the session that the hint names."""
    query = request.GET
    client_id, sid = query.get("client_id", ""), None
    if hint := query.get("id_token_hint"):
        claims = id_tokens.read_hint(hint, site_url(request))
        if claims is None or client_id not in ("", claims["aud"]):
            raise pages.BadRequest(
                _("The application's id_token_hint is not one of its ID tokens.")
            )
        client_id, sid = claims["aud"], claims["sid"]
    uri = query.get("post_logout_redirect_uri")
    if not uri:
        return reverse("web:home"), sid
    if uri not in pages.find_application(client_id).post_logout_redirect_uris.split():
        raise pages.BadRequest(_("The application's post_logout_redirect_uri is not registered."))
    return with_query(uri, state=query.get("state", "")), sid
