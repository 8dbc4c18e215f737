from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from biometrics import devices, usernames
from biometrics.lockout import LockedOut
from biometrics.models import User
from biometrics.web import wording

TAKEN = _("That username is taken.")
PLAIN_TEXT = {"autocapitalize": "none", "spellcheck": "false", "autofocus": True}


class HexField(forms.CharField):
    def clean(self, value: Any) -> bytes:
        try:
            return bytes.fromhex(super().clean(value))
        except ValueError:
            raise ValidationError(_("This is not hexadecimal.")) from None


class UsernameField(forms.CharField):
    def __init__(self) -> None:
        widget = forms.TextInput({"autocomplete": "username", **PLAIN_TEXT})
        super().__init__(label=_("Username"), max_length=usernames.MAX_LENGTH, widget=widget)

    def to_python(self, value: Any) -> str:
        return usernames.normalize(super().to_python(value) or "")


class PasswordField(forms.CharField):
    def __init__(self, label: Any, autocomplete: str, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": autocomplete})
        super().__init__(label=label, strip=False, max_length=1024, widget=widget, **options)


class Form(forms.Form):
    """`status` is the HTTP status for the page that shows it."""

    template_name = "web/fields.html"
    status = 200

    @contextmanager
    def showing_lock_out(self) -> Iterator[None]:
        try:
            yield
        except LockedOut as error:
            self.status = 429
            self.add_error(None, wording.locked_out(error))


class PasswordForm(Form):
    password = PasswordField(_("Password"), "current-password")


class SignInForm(PasswordForm):
    username = UsernameField()
    field_order = ["username", "password"]


class CodeForm(Form):
    code = forms.CharField(
        label=_("Recovery code"),
        max_length=64,
        widget=forms.TextInput({"autocomplete": "one-time-code", **PLAIN_TEXT}),
    )

    def refuse(self) -> None:
        self.add_error("code", _("That code is wrong, or has been used."))


class NewPasswordForm(Form):
    password = PasswordField(
        _("New password"),
        "new-password",
        help_text=_("At least 8 characters, and not a common password or your username."),
    )
    again = PasswordField(_("The password again"), "new-password")

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, self.user)
        return password

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.data.get("password"):
            raise ValidationError(_("The two passwords differ."))
        return again


class ResetForm(CodeForm, NewPasswordForm):
    field_order = ["code", "password", "again"]


class SignUpForm(NewPasswordForm):
    username = UsernameField()
    field_order = ["username", "password", "again"]

    def clean_username(self) -> str:
        self.user.username = self.cleaned_data["username"]
        if not self.user.username.isprintable():
            raise ValidationError(_("A username can't hold line breaks or invisible characters."))
        if User.objects.named(self.user.username).exists():
            raise ValidationError(TAKEN)
        return self.user.username


class RememberForm(Form):
    """The page adds a key if the user wants the browser remembered."""

    public_key = HexField(required=False, max_length=130)

    def clean_public_key(self) -> bytes:
        public_key: bytes = self.cleaned_data["public_key"]
        try:
            if public_key:
                devices.load_key(public_key)
        except ValueError:
            raise ValidationError(_("This browser's key is not valid.")) from None
        return public_key


class ConsentForm(Form):
    consent = forms.BooleanField(error_messages={"required": _("Enrolling needs your consent.")})


class EnrollForm(RememberForm, ConsentForm):
    keep_pictures = forms.BooleanField(required=False)
