"""Keep a Celery worker and beat running for as long as the web server does."""

import multiprocessing
import os
import signal
import socket
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess

from django.db import connections

CHECK_SECONDS = 0.5
RESTART_SECONDS = 2
GRACE_SECONDS = 10
STOPS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)


@contextmanager
def background_tasks(listener: socket.socket) -> Iterator[None]:
    """They get a supervisor of their own, because gunicorn reaps any child of its process."""
    connections.close_all()
    server = os.getpid()
    supervisor = os.fork()
    if supervisor == 0:
        try:
            listener.close()
            _supervise(server)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    try:
        yield
    finally:
        # gunicorn's workers are forked inside this block, and leave through it too.
        if os.getpid() == server:
            with suppress(ChildProcessError):
                if os.waitpid(supervisor, os.WNOHANG) == (0, 0):
                    os.kill(supervisor, signal.SIGTERM)
                    os.waitpid(supervisor, 0)


def _supervise(server: int) -> None:
    stop = threading.Event()
    for number in STOPS:
        signal.signal(number, lambda *_: stop.set())
    # Imported here, so that Celery costs the web workers neither time nor memory.
    from authsite.background import run_beat, run_worker

    children = {job: _start(job) for job in (run_worker, run_beat)}
    while not stop.is_set() and os.getppid() == server:
        for job, child in children.items():
            if not child.is_alive() and not stop.wait(RESTART_SECONDS):
                children[job] = _start(job)
        time.sleep(CHECK_SECONDS)
    for child in children.values():
        child.terminate()
    for child in children.values():
        child.join(GRACE_SECONDS)
        child.kill()


def _start(job: Callable[[], None]) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=_run, args=[job])
    child.start()
    return child


def _run(job: Callable[[], None]) -> None:
    for number in STOPS:
        signal.signal(number, signal.SIG_DFL)
    job()
