from collections.abc import Callable

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse

from biometrics.models import User
from biometrics.web import sessions

Handler = Callable[[HttpRequest], HttpResponse]


def end_outdated_sessions(get_response: Handler) -> Handler:
    """Checked on every request, so that no route, ours or an app's, admits a password alone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Without the cookie the session is left untouched, which keeps the API off it.
        if settings.SESSION_COOKIE_NAME in request.COOKIES:
            user = request.user
            if isinstance(user, User) and not sessions.still_holds(request, user):
                auth.logout(request)
        return get_response(request)

    return middleware
