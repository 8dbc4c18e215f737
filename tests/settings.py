"""The real settings, with a home of their own for each test process."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from biometrics.secret_files import Secret, new_key, write_once

_home = Path(tempfile.mkdtemp(prefix="facegate-tests-"))
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["FACEGATE_HOME"] = str(_home)
# Made here, because making one on demand asks the database, which not every test has.
for _secret in Secret:
    write_once(_home / "secrets" / f"{_secret}.key", new_key(_secret).hex())

from authsite.settings import *  # noqa: E402, F403
from authsite.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: threads share it, and erasure tests read its bytes.
    DATABASES["default"]["TEST"] = {"NAME": str(_home / "facegate.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Every test comes from one address.
FACEGATE_ADDRESS_RATE = 0
