from typing import Any

from django.contrib.auth.backends import ModelBackend

from biometrics.models import User


class SiteAccountBackend(ModelBackend):
    """Passwords and sessions are for site accounts. A client's user can hold neither."""

    def user_can_authenticate(self, user: Any) -> bool:
        return isinstance(user, User) and user.is_active and user.client_id is None
