"""The one-time link that creates the first admin, in place of a default password."""

import secrets
from pathlib import Path

from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from biometrics.models import User
from biometrics.secret_files import write_once
from biometrics.web import sessions


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        widgets = {"username": forms.TextInput({"autocomplete": "username"})}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.named(username).exists():
            self.add_error("username", "That username is taken.")
        return username


def link() -> str | None:
    """The path of the link, or None once there is an admin."""
    if _has_admin():
        _token_file().unlink(missing_ok=True)
        return None
    write_once(_token_file(), secrets.token_urlsafe(32))
    return reverse("first-admin", args=[_token_file().read_text().strip()])


@never_cache
def create(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if _has_admin() or not constant_time_compare(token, _token_file().read_text().strip()):
            raise Http404
        instance = User(is_staff=True, is_superuser=True)
        form = FirstAdminForm(request.POST or None, instance=instance)
        if not form.is_valid():
            return render(request, "first_admin.html", {"form": form})
        with transaction.atomic():
            user = form.save()
            # Of two parallel requests, only one can remove the file.
            _token_file().unlink()
    except FileNotFoundError:
        raise Http404 from None
    sessions.start(request, user, (sessions.Method.PASSWORD,))
    return redirect("admin:index")


def _has_admin() -> bool:
    return User.objects.filter(client=None, is_superuser=True).exists()


def _token_file() -> Path:
    return settings.FACEGATE_HOME / "first-admin.token"
