"""A user's own account."""

from uuid import UUID

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from biometrics import devices, erasure, passwords, pictures, recovery_codes
from biometrics.models import Template, User
from biometrics.web import browsers, export, sessions, wording
from biometrics.web.access import confirmed, signed_in
from biometrics.web.forms import NewPasswordForm

FIRST_CODES_DUE = "first_codes_due"
RECENT_ATTEMPTS = 10


def set_keeps_pictures(user: User, wanted: bool) -> None:
    if wanted:
        pictures.allow(user, wording.pictures_consent())
    else:
        pictures.withdraw(user)


@signed_in
def overview(request: HttpRequest, user: User) -> HttpResponse:
    context = {
        "template": Template.objects.filter(user=user).first(),
        "codes_left": user.recovery_codes.count(),
        "devices": user.devices.all(),
        "this_device": browsers.device_of(request, user),
        "attempts": [export.describe(attempt) for attempt in user.attempts.all()[:RECENT_ATTEMPTS]],
        "keeps_pictures": pictures.is_allowed(user),
        "pictures_consent": wording.pictures_consent(),
    }
    return render(request, "web/account.html", context)


@require_POST
@signed_in
def revoke_browser(request: HttpRequest, user: User, device_id: UUID) -> HttpResponse:
    get_object_or_404(user.devices, pk=device_id)
    devices.forget(user.devices.filter(pk=device_id))
    if sessions.current(request).device_id == str(device_id):
        sessions.leave_device(request)
    messages.success(request, _("That browser is forgotten."))
    return redirect("web:account")


@require_POST
@signed_in
def picture_consent(request: HttpRequest, user: User) -> HttpResponse:
    wanted = "keep_pictures" in request.POST
    set_keeps_pictures(user, wanted)
    kept, deleted = _("Pictures will be kept."), _("No pictures of your attempts are kept.")
    messages.success(request, kept if wanted else deleted)
    return redirect("web:account")


@signed_in
def download(request: HttpRequest, user: User) -> JsonResponse:
    return JsonResponse(
        export.everything(user),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="facegate-data.json"'},
    )


@signed_in
def first_codes(request: HttpRequest, user: User) -> HttpResponse:
    """Made as they are shown, so that they never rest anywhere in the clear."""
    if not request.session.pop(FIRST_CODES_DUE, False) or user.recovery_codes.exists():
        return redirect(sessions.next_url(request))
    return _show_new_codes(request, user)


@confirmed
def renew_codes(request: HttpRequest, user: User) -> HttpResponse:
    if sessions.template_id_of(user) is None:
        return redirect("web:account")
    if request.method == "POST":
        return _show_new_codes(request, user)
    return render(request, "web/renew_codes.html")


@confirmed
def change_password(request: HttpRequest, user: User) -> HttpResponse:
    form = NewPasswordForm(request.POST or None, user)
    if not form.is_valid():
        return render(request, "web/change_password.html", {"form": form})
    if not passwords.change(user, form.cleaned_data["password"]):
        messages.warning(request, _("Your password was just changed elsewhere. Sign in again."))
        return redirect("web:sign-in")
    auth.update_session_auth_hash(request, user)
    messages.success(request, _("Your password is changed, and your other sessions have ended."))
    return redirect("web:account")


@confirmed
def delete_face(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST":
        return render(request, "web/delete_face.html")
    erasure.erase_face(user)
    auth.update_session_auth_hash(request, user)
    sessions.leave_device(request)
    messages.success(request, _("Your face is deleted. You now sign in with your password."))
    return redirect("web:account")


@confirmed
def delete_account(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST":
        return render(request, "web/delete_account.html")
    erasure.erase_user(user)
    auth.logout(request)
    messages.success(request, _("Your account is deleted."))
    return redirect("web:home")


def _show_new_codes(request: HttpRequest, user: User) -> HttpResponse:
    context = {"codes": recovery_codes.renew(user), "next_url": sessions.next_url(request)}
    return render(request, "web/codes.html", context)
