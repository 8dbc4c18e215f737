import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from .environment import env

FACEGATE_HOME = (
    Path(env.str("FACEGATE_HOME", default="") or user_data_dir("facegate")).expanduser().resolve()
)

try:
    FACEGATE_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise ImproperlyConfigured(f"FACEGATE_HOME can't be used: {error}") from error

# For scratch files that should stay off the disk. None is the usual temporary folder.
MEMORY_FOLDER = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
