from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models.signals import post_save


class OidcConfig(AppConfig):
    name = "biometrics.oidc"
    verbose_name = "OpenID Connect"

    def ready(self) -> None:
        from biometrics.oidc import authorizations

        user_logged_in.connect(authorizations.name_session)
        user_logged_out.connect(authorizations.end_with_session)
        post_save.connect(authorizations.end_if_deactivated, settings.AUTH_USER_MODEL)
