"""gunicorn, embedded: its own launcher would put the working directory on the import path."""

import multiprocessing
import socket
import sys
from collections.abc import Callable
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from biometrics import engine
from ml.networks.sources import ModelUnavailable

# Threads move bytes and wait on the database. Only one of a worker's threads infers at a time.
THREADS = 8


class Server(BaseApplication):
    def __init__(self, listener: socket.socket, workers: int, announce: Callable[[], None]) -> None:
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "when_ready": lambda arbiter: announce(),
            "pre_fork": lambda arbiter, worker: connections.close_all(),
            "post_worker_init": _load_models,
            "timeout": 120,
            "graceful_timeout": 10,
            "loglevel": "warning",
            "proc_name": "facegate",
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        # Import every view before the fork, so that workers share the memory.
        get_resolver().check()
        return WSGIHandler()


def bind(host: str, port: int) -> socket.socket:
    """Claim the port now, so that a busy one is reported before the models are prepared."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind((host, port))
    return listener


def prepare_models() -> bool:
    """Fetch, convert and load them once in a child, so that this process forks with none."""
    connections.close_all()
    child = multiprocessing.get_context("fork").Process(target=_load_or_exit)
    child.start()
    child.join()
    return child.exitcode == 0


def _load_or_exit() -> None:
    try:
        engine.load()
    except ModelUnavailable as error:
        sys.exit(str(error))


def _load_models(worker: Any) -> None:
    engine.load()
    connections.close_all()
