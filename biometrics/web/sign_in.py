"""The first step of a sign-in: a password, or a remembered browser. And a recovery code."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from biometrics import devices, passwords, recovery_codes
from biometrics.models import User
from biometrics.web import browsers, pending, sessions, sign_up
from biometrics.web.access import signed_in
from biometrics.web.forms import CodeForm, PasswordForm, SignInForm
from biometrics.web.sessions import Method


def sign_in(request: HttpRequest) -> HttpResponse:
    remembered = list(browsers.claimed(request))
    if "device" in request.POST:
        for device in remembered:
            if str(device.pk) == request.POST["device"]:
                pending.begin(request, device.user, str(device.pk))
                return redirect("web:face")
        messages.warning(request, _("This browser is no longer remembered. Use your password."))
        return redirect(request.get_full_path())
    form = SignInForm(request.POST or None)
    if form.is_valid():
        wrong = _("The username or the password is wrong.")
        if response := _try_password(request, form, form.cleaned_data["username"], wrong):
            return response
    context = {
        "form": form,
        "remembered": remembered,
        "password_first": not remembered or form.is_bound or "password" in request.GET,
        "sign_up_open": sign_up.is_open(request),
    }
    return render(request, "web/sign_in.html", context, status=form.status)


@signed_in
def confirm(request: HttpRequest, user: User) -> HttpResponse:
    """A fresh sign-in of the same user, which starts with the password."""
    form = PasswordForm(request.POST or None)
    if form.is_valid():
        wrong = _("The password is wrong.")
        if response := _try_password(request, form, user.username, wrong):
            return response
    context = {"form": form, "enrolled": sessions.template_id_of(user) is not None}
    return render(request, "web/confirm.html", context, status=form.status)


def code(request: HttpRequest) -> HttpResponse:
    resumed = pending.resume(request)
    if resumed is None:
        return redirect("web:sign-in")
    step, template = resumed
    if step.device_id or step.face_only:
        return redirect("web:face")
    user, form = template.user, CodeForm(request.POST or None)
    if form.is_valid():
        device = browsers.device_of(request, user)
        with form.showing_lock_out():
            if recovery_codes.spend(user, form.cleaned_data["code"], devices.source_of(device)):
                pending.clear(request)
                sessions.start(request, user, (Method.PASSWORD, Method.CODE), template.pk, device)
                left = user.recovery_codes.count()
                text = ngettext("%d recovery code is left.", "%d recovery codes are left.", left)
                messages.info(request, text % left)
                return redirect(step.next_url)
            form.refuse()
    return render(request, "web/code.html", {"form": form}, status=form.status)


def admin_login(request: HttpRequest) -> HttpResponse:
    """Stands in for the admin's own login page, which would take a password alone."""
    target = sessions.next_url(request) if "next" in request.GET else "/admin/"
    if isinstance(request.user, User) and not request.user.is_staff:
        messages.warning(request, _("The admin is for staff. Sign in with a staff account."))
    return redirect(sessions.sign_in_url(target))


def _try_password(
    request: HttpRequest, form: PasswordForm, username: str, wrong: str
) -> HttpResponse | None:
    device = browsers.claimed(request).filter(user__username=username).first()
    with form.showing_lock_out():
        user = passwords.check(username, form.cleaned_data["password"], devices.source_of(device))
        if user:
            return _after_password(request, user)
        form.add_error(None, wrong)
    return None


def _after_password(request: HttpRequest, user: User) -> HttpResponse:
    if sessions.template_id_of(user) is not None:
        pending.begin(request, user)
        return redirect("web:face")
    pending.clear(request)
    sessions.start(request, user, (Method.PASSWORD,))
    next_url = sessions.next_url(request)
    if "face" in request.GET:
        messages.info(request, _("This needs your face, so enroll it first."))
        next_url = sessions.url_with_next("web:enroll", sessions.sign_in_url(next_url, face=True))
    return redirect(next_url)
