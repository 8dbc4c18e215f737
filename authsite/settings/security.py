from csp.constants import NONE, SELF
from django.utils.functional import lazy

from biometrics.secret_files import Secret, read_keys

DEBUG = False

# Lazy, because only the database knows whether a missing secret is new or lost.
SECRET_KEY = lazy(lambda: read_keys(Secret.SESSIONS)[0].hex(), str)()

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    },
}

SILENCED_SYSTEM_CHECKS = [
    # Usernames are unique within a client, and the backend looks only among site accounts.
    "auth.W004",
    # HSTS preloading takes months to undo, so it is for the domain's owner to ask for.
    "security.W021",
]
