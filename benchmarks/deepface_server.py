"""DeepFace's own REST server, under gunicorn as its image runs it."""

import socket
import subprocess
from contextlib import contextmanager

from benchmarks.pipeline import environment
from benchmarks.traffic import upload

APPLICATION = "deepface.api.src.app:create_app()"
GATED = {"model_name": "Dlib", "detector_backend": "yunet", "anti_spoofing": "true"}


def represent(photo):
    """Gates and embeds one photo. Its /verify would do that for two, having no stored template."""
    return upload("/represent", {"img": photo, **GATED}, b'"embedding"')


@contextmanager
def serve(peers, workers, log):
    """Yields its address. Each worker has one thread, since thread pools would fight."""
    with socket.create_server(("127.0.0.1", 0)) as listener, log.open("w") as file:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        options = [f"--workers={workers}", f"--bind=fd://{listener.fileno()}", "--timeout=300"]
        process = subprocess.Popen(
            [peers / "bin/gunicorn", *options, "--no-control-socket", APPLICATION],
            cwd=log.parent,
            env=environment(peers),
            pass_fds=[listener.fileno()],
            stdout=file,
            stderr=file,
        )
    try:
        yield url
    finally:
        process.terminate()
        process.wait(60)
