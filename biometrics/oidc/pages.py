"""What the two endpoints that a browser visits have in common."""

from functools import wraps

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _

from biometrics.oidc.models import Application
from biometrics.web.access import View


class BadRequest(Exception):
    """Told to the user, because there is no address that is safe to send it to."""


def showing_bad_requests(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except BadRequest as error:
            return render(request, "oidc/bad_request.html", {"cause": str(error)}, status=400)

    return guarded


def again_as_get(request: HttpRequest) -> HttpResponse:
    """Another site's POST comes without our cookies. The GET that follows has them."""
    return HttpResponseRedirect(f"{request.path}?{request.POST.urlencode()}", status=303)


def find_application(client_id: str) -> Application:
    applications = Application.objects.filter(client_id=client_id)
    if client_id.isprintable() and (application := applications.first()):
        return application
    raise BadRequest(_("The application's client_id is not registered here."))
