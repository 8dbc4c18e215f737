from django.core.exceptions import ImproperlyConfigured

from .environment import env

LOGIN_URL = "web:sign-in"
LOGOUT_REDIRECT_URL = "web:home"

FACEGATE_SIGN_UP = env.str("FACEGATE_SIGN_UP", default="") or "local"
if FACEGATE_SIGN_UP not in ("local", "open", "invitation"):
    raise ImproperlyConfigured(
        f"FACEGATE_SIGN_UP must be local, open or invitation, not {FACEGATE_SIGN_UP!r}."
    )

# Only `facegate serve` knows where it listens, and sets this.
FACEGATE_ON_LOOPBACK = False
