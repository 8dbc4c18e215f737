"""Slow senders, overload, logs and metrics, on the real server."""

import json
import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing

import pytest
import requests

from authsite.server import THREADS
from tests.fixtures.site import Site
from tests.pictures import OWNER
from tests.services import until

TOKEN = "a token for the metrics"
QUEUE = 4
UPLOAD = b"POST /api/v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    variables = {
        "FACEGATE_QUEUE": str(QUEUE),
        "FACEGATE_READ_SECONDS": "5",
        "FACEGATE_METRICS_TOKEN": TOKEN,
        "FACEGATE_LOG_LEVEL": "info",
    }
    site = Site(tmp_path_factory.mktemp("reception"), variables=variables)
    with site.serve(2) as server:
        yield site, server, {"Authorization": f"Bearer {site.key()}"}


@pytest.fixture
def send(running):
    address = ("127.0.0.1", int(running[1].url.rpartition(":")[2]))
    with ExitStack() as sockets:

        def send(data):
            connection = sockets.enter_context(socket.create_connection(address, timeout=120))
            connection.sendall(data)
            return connection

        yield send


def enroll(running, name):
    _, server, headers = running
    url = f"{server.url}/api/v1/users/{name}/faces"
    return requests.post(url, {"consent": "true"}, files={"image": OWNER}, headers=headers)


def test_stalled_senders_hold_no_thread_and_are_timed_out(running, send):
    beginnings = [b"POST /api", UPLOAD % 9999 + b"{"]
    stalled = [send(data) for data in beginnings * 4 * THREADS]
    assert enroll(running, "patient").status_code == 201
    assert {each.recv(12) for each in stalled} == {b"HTTP/1.1 408"}


def test_stalled_uploads_cannot_fill_the_memory_or_keep_a_new_one_out(running, send):
    stalled = [send(UPLOAD % (60 << 20) + bytes(50 << 20)) for _ in range(5)]
    assert enroll(running, "newcomer").status_code == 201
    for each in stalled:
        each.shutdown(socket.SHUT_WR)
    assert b"HTTP/1.1 503" in {each.recv(12) for each in stalled}


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (UPLOAD % (65 << 20), b"413"),
        (b"not http\r\n\r\n", b"400"),
        (b"GET / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n", b"400"),
        (b"GET /" + b"a" * 70_000, b"400"),
        (UPLOAD[:-2] % 9 + b"Expect: 100-continue\r\n\r\n", b"100"),
    ],
    ids=["too large", "garbage", "two lengths", "endless head", "expect"],
)
def test_a_head_is_answered_without_waiting_for_the_body(send, data, status):
    assert send(data).recv(12) == b"HTTP/1.1 " + status


def test_overload_is_refused_while_the_others_still_wait(running):
    site, server, headers = running
    count, database = 6 * QUEUE, site.home / "facegate.sqlite3"
    with ThreadPoolExecutor(count) as pool, closing(sqlite3.connect(database)) as blocker:
        blocker.execute("BEGIN EXCLUSIVE")
        url = f"{server.url}/api/v1/attempts"
        answers = as_completed(
            [pool.submit(requests.get, url, headers=headers) for _ in range(count)]
        )
        refused = [next(answers).result() for _ in range(count - 2 * QUEUE)]
        assert requests.get(f"{server.url}/healthz").ok
        blocker.rollback()
        assert 200 in {answer.result().status_code for answer in answers}
    seen = {
        (each.status_code, each.json()["code"], each.headers["Retry-After"]) for each in refused
    }
    assert seen == {(503, "overloaded", "1")}


def test_metrics_are_private_and_sum_over_the_workers(running):
    url = f"{running[1].url}/metrics"
    assert requests.get(url).status_code == requests.get(url, headers=running[2]).status_code == 404
    for _ in range(40):
        requests.get(f"{running[1].url}/.well-known/jwks.json")
    enroll(running, "counted")
    text = requests.get(url, headers={"Authorization": f"Bearer {TOKEN}"}).text
    assert 'facegate_requests_total{route="/.well-known/jwks.json",status="200"} 40.0' in text
    assert 'facegate_attempts_total{kind="enroll",reason="enrolled"}' in text
    assert "counted" not in text


def test_logs_are_json_with_a_request_id_and_hold_no_secret_or_name(running):
    site, server, headers = running
    enroll(running, "lovelace")
    requests.get(f"{server.url}/reset/hunter2?code=hunter3")
    with closing(sqlite3.connect(site.home / "facegate.sqlite3", timeout=60)) as database, database:
        database.execute("UPDATE biometrics_template SET ciphertext = zeroblob(99)")
    url, files = f"{server.url}/api/v1/verify", {"image": OWNER}
    fault = requests.post(url, {"username": "lovelace"}, files=files, headers=headers)
    lines = until(lambda: re.findall(r"^\{.*", server.log.read_text(), re.M))
    entries = [json.loads(line) for line in lines]
    error, answer = [
        each for each in entries if each.get("request_id") == fault.headers["X-Request-ID"]
    ]
    assert error["error"]["type"].endswith("Undecryptable")
    assert (answer["route"], answer["status"]) == ("/api/v1/verify", 500)
    for secret in ("lovelace", "hunter", headers["Authorization"][7:], TOKEN):
        assert secret not in server.log.read_text()
