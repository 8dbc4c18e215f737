from django.core.exceptions import ImproperlyConfigured

from .address import FACEGATE_URL
from .environment import env

# A trial in a terminal stays quiet. A site with a public address logs each request.
_level = env.str("FACEGATE_LOG_LEVEL", default="").upper() or (
    "INFO" if FACEGATE_URL else "WARNING"
)
if _level not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured(f"FACEGATE_LOG_LEVEL must be info, warning or error, not {_level}.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "authsite.logs.JsonFormatter"}},
    "filters": {"once": {"()": "authsite.logs.WithoutRepeats"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["once"]}
    },
    # Libraries stay at warnings, since some give tokens and addresses below that.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "facegate": {"level": _level}},
}

FACEGATE_METRICS_TOKEN = env.str("FACEGATE_METRICS_TOKEN", default="")
if 0 < len(FACEGATE_METRICS_TOKEN) < 16:
    raise ImproperlyConfigured("FACEGATE_METRICS_TOKEN must have at least 16 characters.")
