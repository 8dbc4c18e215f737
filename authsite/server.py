"""gunicorn, embedded: its own launcher would put the working directory on the import path."""

import ctypes
import gc
import logging
import os
import platform
import socket
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from authsite.backlogs import Backlogs
from authsite.reception import Reception
from biometrics import engine, rate_limits

# Threads wait on the database and write answers. Only one of a worker's threads infers at a time.
THREADS = 8
# Under the usual limit of 1,024 open files.
CONNECTIONS = 900
M_ARENA_MAX = -8
RESTARTED = "_FACEGATE_RESTARTED"


class SiteLogger(Logger):
    def setup(self, cfg: Any) -> None:
        self.error_log.setLevel(logging.WARNING)
        self.error_log.propagate = True


class Server(BaseApplication):
    def __init__(self, listener: socket.socket, workers: int, announce: Callable[[], None]) -> None:
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": Reception,
            "threads": THREADS,
            "worker_connections": CONNECTIONS,
            "keepalive": 30,
            "preload_app": True,
            "when_ready": lambda arbiter: announce(),
            "pre_fork": self._before_fork,
            "timeout": 120,
            "graceful_timeout": 10,
            # A worker touches a file there at every event, and must not wait for the disk.
            "worker_tmp_dir": settings.MEMORY_FOLDER,
            "logger_class": SiteLogger,
            "proc_name": "facegate",
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
        }
        self.backlogs = Backlogs(workers)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        """Runs before the fork, so that the workers share what it makes."""
        get_resolver().check()
        rate_limits.counters()
        application = WSGIHandler()
        # The collector would otherwise write to, and so copy, every shared page.
        gc.freeze()
        _keep_the_heap_small()
        return application

    def _before_fork(self, arbiter: Any, worker: Reception) -> None:
        connections.close_all()
        worker.backlog = self.backlogs.join(each.backlog for each in arbiter.WORKERS.values())


def _keep_the_heap_small() -> None:
    """glibc gives each thread a heap, and each heap would keep one inference's worth of memory."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_ARENA_MAX, 1)
        libc.malloc_trim(0)


def bind(host: str, port: int) -> socket.socket:
    """Claim the port now, so that a busy one is reported before the models are prepared."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind((host, port))
    return listener


def load_models() -> None:
    """Load them once for all workers. They own no threads, so they are safe to fork.

    A worker that replaces a dead one then serves at once, even while the database is down.
    """
    engine.load()
    # Only converting imports onnx, and it leaves memory behind that each worker would inherit.
    if "onnx" in sys.modules and RESTARTED not in os.environ:
        connections.close_all()
        sys.stdout.flush()
        os.execve(
            sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {RESTARTED: "1"}
        )
