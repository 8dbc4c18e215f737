"""Who may open the account pages. Each acts on the session's user, and takes no other."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from biometrics.models import User
from biometrics.web import sessions

View = Callable[..., HttpResponseBase]


def signed_in(view: View) -> View:
    """Calls the view with the user after the request."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            here = request.get_full_path() if request.method == "GET" else ""
            return redirect(sessions.sign_in_url(here))
        return view(request, request.user, **arguments)

    return guarded


def confirmed(view: View) -> View:
    """Like `signed_in`, and first asks for the password with the face or a code."""

    @wraps(view)
    def guarded(request: HttpRequest, user: User) -> HttpResponseBase:
        if not sessions.is_confirmed(request, user):
            return redirect(sessions.url_with_next("web:confirm", request.get_full_path()))
        return view(request, user)

    return signed_in(guarded)
