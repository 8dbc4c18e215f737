from typing import Any

from django.contrib.auth.backends import ModelBackend

from biometrics.models import User


class SiteAccountBackend(ModelBackend):
    """Passwords and sessions are for site accounts. A client's user can hold neither."""

    def authenticate(self, *args: Any, **credentials: Any) -> Any:
        """Our pages never come here. An app that does can't let a password stand for a face."""
        user = super().authenticate(*args, **credentials)
        return None if hasattr(user, "template") else user

    def user_can_authenticate(self, user: Any) -> bool:
        return isinstance(user, User) and user.is_active and user.client_id is None
