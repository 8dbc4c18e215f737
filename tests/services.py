"""Throw-away PostgreSQL and Redis servers on free loopback ports.

`python -m tests.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL set to them.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis


class NotInstalled(Exception):
    pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=120):
    """Wait for a true result, and return it. The limit is for a hang, not a measure of speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {condition}"
        time.sleep(0.05)
    return result


def program(name):
    # Debian keeps PostgreSQL's servers off the path.
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    if not found:
        raise NotInstalled(f"needs the program {name}")
    return str(found)


class Service:
    user = None

    def __enter__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="facegate-service-"))
        try:
            self.create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def create(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = self.spawn(self.command(), stdout=file, stderr=file)
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        """Abruptly: nothing is saved, and clients get no goodbye."""
        if self.process:
            self.process.send_signal(self.crash)
            self.process.wait(60)

    def spawn(self, command, **options):
        return subprocess.Popen(command, cwd=self.folder, user=self.user, **options)


class Postgres(Service):
    crash = signal.SIGQUIT
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None

    def __init__(self, durable=False):
        self.durable = durable

    @property
    def url(self):
        return f"postgres://facegate@127.0.0.1:{self.port}/postgres"

    def create(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=facegate", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        command = [program("initdb"), "data", "--no-sync", *options]
        assert self.spawn(command, stdout=subprocess.DEVNULL).wait() == 0

    def command(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", "data", *options, *([] if self.durable else ["-F"])]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    crash = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--databases", "1000"]
        return [program("redis-server"), *options, "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.RedisError:
            return False


def fresh_state(database_url, redis_url):
    """The variables of a site with an empty database and broker of its own on these servers."""
    name = f"facegate_{secrets.token_hex(6)}"
    with psycopg.connect(database_url, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    with redis.Redis.from_url(redis_url) as client:
        number = client.incr("facegate-test-sites")
    return {
        "DATABASE_URL": urlsplit(database_url)._replace(path=f"/{name}").geturl(),
        "REDIS_URL": urlsplit(redis_url)._replace(path=f"/{number}").geturl(),
    }


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as broker:
        variables = {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | variables))
