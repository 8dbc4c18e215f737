from datetime import UTC, datetime

from .environment import env, number
from .home import FACEGATE_HOME

REDIS_URL = env.str("REDIS_URL", default="")
EMBEDDED_BROKER = None if REDIS_URL else FACEGATE_HOME / "broker.sqlite3"

_retrain_after = number("FACEGATE_RETRAIN_AFTER", 0, 1_000_000)
FACEGATE_RETRAIN_AFTER = 100 if _retrain_after is None else _retrain_after
_niceness = number("FACEGATE_TRAINING_NICENESS", 0, 19)
FACEGATE_TRAINING_NICENESS = 10 if _niceness is None else int(_niceness)

_SECONDS_BETWEEN = {
    "antispoof.tasks.sweep": 10,
    "antispoof.tasks.retrain_if_due": 3600,
    "biometrics.tasks.expire": 60,
    "authsite.background.trim_broker": 3600,
}

CELERY = {
    "broker_url": REDIS_URL or f"sqla+sqlite:///{EMBEDDED_BROKER}",
    "broker_connection_max_retries": None,
    "broker_transport_options": {"socket_connect_timeout": 3, "socket_timeout": 30}
    if REDIS_URL
    else {},
    "task_default_queue": "facegate",
    "task_ignore_result": True,
    "worker_enable_remote_control": False,
    "worker_prefetch_multiplier": 1,
    # Beat keeps no file. Everything is due when it starts, and is harmless if sent twice.
    "beat_schedule": {
        task: {
            "task": task,
            "schedule": seconds,
            "last_run_at": datetime.fromtimestamp(0, UTC),
            "options": {"expires": max(seconds, 60)},
        }
        for task, seconds in _SECONDS_BETWEEN.items()
    },
}
