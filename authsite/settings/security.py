from csp.constants import NONE, SELF
from django.utils.functional import lazy

from biometrics.secret_files import Secret, read_keys

from .environment import env

DEBUG = False

# Lazy, because only the database knows whether a missing secret is new or lost.
SECRET_KEY = lazy(lambda: read_keys(Secret.SESSIONS)[0].hex(), str)()

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("FACEGATE_ALLOWED_HOSTS", default=[])]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    },
}
