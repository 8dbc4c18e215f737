from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from biometrics.web import account, enroll, face, home, hosted, reset, sign_in, sign_up
from biometrics.web.access import View

PAGES: list[tuple[str, View, str]] = [
    ("", home.home, "home"),
    ("sign-up/", sign_up.sign_up, "sign-up"),
    ("invitation/<token>", sign_up.invitation, "invitation"),
    ("sign-in/", sign_in.sign_in, "sign-in"),
    ("sign-in/face/", face.FaceView.as_view(), "face"),
    ("sign-in/code/", sign_in.code, "code"),
    ("sign-out/", LogoutView.as_view(), "sign-out"),
    ("reset/", reset.with_code, "reset"),
    ("reset/<token>", reset.with_link, "reset-link"),
    ("enroll/", enroll.EnrollView.as_view(), "enroll"),
    ("capture/<token>", hosted.HostedView.as_view(), "hosted"),
    ("capture/<token>/cancel", hosted.cancel, "hosted-cancel"),
    ("account/", account.overview, "account"),
    ("account/confirm/", sign_in.confirm, "confirm"),
    ("account/browsers/<uuid:device_id>/revoke/", account.revoke_browser, "revoke-browser"),
    ("account/codes/", account.renew_codes, "renew-codes"),
    ("account/codes/first/", account.first_codes, "first-codes"),
    ("account/password/", account.change_password, "change-password"),
    ("account/pictures/", account.picture_consent, "picture-consent"),
    ("account/data/", account.download, "download"),
    ("account/face/delete/", account.delete_face, "delete-face"),
    ("account/delete/", account.delete_account, "delete-account"),
    # These two hide the admin's own, which ask only for a password.
    ("admin/login/", sign_in.admin_login, "admin-login"),
    ("admin/password_change/", RedirectView.as_view(url="/account/password/"), "admin-password"),
]

app_name = "web"
urlpatterns = [path(route, never_cache(view), name=name) for route, view, name in PAGES]
