"""The two ways to replace a forgotten password. Neither signs anyone in."""

from django.contrib import auth, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from biometrics import devices, links, lockout, passwords, recovery_codes
from biometrics.models import User
from biometrics.web import browsers, sessions
from biometrics.web.forms import NewPasswordForm, ResetForm
from biometrics.web.sessions import Method
from biometrics.web.sign_up import dead_link


def with_code(request: HttpRequest) -> HttpResponse:
    user = request.user
    by_face = sessions.current(request).recently(Method.DEVICE, Method.FACE)
    if not (isinstance(user, User) and by_face):
        context = {
            "remembered": browsers.claimed(request),
            "sign_in_url": sessions.sign_in_url(request.path, face=True),
        }
        return render(request, "web/forgot.html", context)
    form = ResetForm(request.POST or None, user)
    if form.is_valid():
        source = devices.source_of(browsers.device_of(request, user))
        with form.showing_lock_out():
            if recovery_codes.spend(user, form.cleaned_data["code"], source):
                passwords.reset(user, form.cleaned_data["password"])
                return _sign_in_again(request)
            form.refuse()
    return render(request, "web/reset.html", {"form": form}, status=form.status)


def with_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find_reset(token)
    if link is None or link.user is None:
        return dead_link(request)
    form = NewPasswordForm(request.POST or None, link.user)
    if not form.is_valid():
        return render(request, "web/reset.html", {"form": form})
    with transaction.atomic():
        if not links.spend(link):
            return dead_link(request)
        passwords.reset(link.user, form.cleaned_data["password"])
        # The link is an admin's word, which also turns a disabled face back on.
        lockout.reset(link.user)
    return _sign_in_again(request)


def _sign_in_again(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, _("Your password is reset. Sign in with the new one."))
    return redirect("web:sign-in")
