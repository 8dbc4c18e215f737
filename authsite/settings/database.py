from .environment import env
from .home import FACEGATE_HOME

if _url := env.str("DATABASE_URL", default=""):
    _database = env.db_url_config(_url)
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": FACEGATE_HOME / "facegate.sqlite3"}

if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Zero what is erased, and empty the journal at each commit (see biometrics.journal).
        # Write-ahead logging would keep a copy of it, and before SQLite 3.51.3 can corrupt a
        # database that several processes write.
        "init_command": (
            "PRAGMA secure_delete=ON; PRAGMA journal_mode=PERSIST; PRAGMA journal_size_limit=0"
        ),
    }
else:
    # A database host that has vanished must fail a request in seconds, not hold its thread.
    _patience = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
    _database["OPTIONS"] = _patience | _database.get("OPTIONS", {})

DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
