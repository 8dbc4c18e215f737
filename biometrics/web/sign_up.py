from ipaddress import ip_address

from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from biometrics import links
from biometrics.models import Link, User
from biometrics.web import sessions
from biometrics.web.forms import TAKEN, SignUpForm

PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")


def is_open(request: HttpRequest) -> bool:
    if settings.FACEGATE_SIGN_UP != "local":
        return settings.FACEGATE_SIGN_UP == "open"
    # A proxy or a tunnel connects from loopback too, and brings the whole internet with it.
    host = request.get_host().rsplit(":", 1)[0].strip("[]")
    return (
        settings.FACEGATE_ON_LOOPBACK
        and not settings.FACEGATE_URL
        and not any(name.lower().startswith(PROXY_HEADERS) for name in request.headers)
        and (host == "localhost" or _is_loopback(host))
    )


def sign_up(request: HttpRequest) -> HttpResponse:
    if not is_open(request):
        return render(request, "web/invitation_needed.html", status=403)
    return _create_account(request, None)


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find_invitation(token)
    return _create_account(request, link) if link else dead_link(request)


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "web/dead_link.html", status=404)


def _create_account(request: HttpRequest, link: Link | None) -> HttpResponse:
    user = User()
    form = SignUpForm(request.POST or None, user)
    if form.is_valid():
        user.set_password(form.cleaned_data["password"])
        try:
            with transaction.atomic():
                if link and not links.spend(link):
                    return dead_link(request)
                user.save()
        except IntegrityError:
            form.add_error("username", TAKEN)
        else:
            sessions.start(request, user, (sessions.Method.PASSWORD,))
            return redirect(sessions.url_with_next("web:enroll", sessions.next_url(request)))
    return render(request, "web/sign_up.html", {"form": form})


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False
