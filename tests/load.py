"""Clients that verify without pause, and the comparison of their answers with the attempt log."""

import itertools
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from threading import Event

import requests

from benchmarks.traffic import Caller, upload
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER


@dataclass(frozen=True)
class Answer:
    genuine: bool
    status: int | None  # None if the connection broke.
    accepted: bool = False
    attempt_id: str | None = None
    code: str | None = None


class Load:
    """Each client has a user of its own, and every fourth picture is a stranger's."""

    def __init__(self, url, key, clients):
        self.url, self.key, self.answers = url, key, []
        self.names = [f"user-{number}" for number in range(clients)]
        with closing(Caller(url)) as caller:
            for name in self.names:
                path, fields = f"/api/v1/users/{name}/faces", {"consent": "true", "image": OWNER}
                caller.seconds(upload(path, fields, b'"enrolled":true', key=key))

    @contextmanager
    def running(self):
        stop = Event()

        def client(name):
            with closing(Caller(self.url)) as caller:
                for genuine in itertools.cycle([True, True, True, False]):
                    if stop.is_set():
                        return
                    self.answers.append(answer := self._verify(caller, name, genuine))
                    if answer.status != 200:
                        stop.wait(0.1)

        with ThreadPoolExecutor(len(self.names)) as pool:
            clients = [pool.submit(client, name) for name in self.names]
            try:
                yield
            finally:
                stop.set()
            for each in clients:
                each.result()

    def statuses(self):
        return Counter(answer.status for answer in self.answers)

    def check_against_log(self):
        """Returns how many logged verifications no answer named."""
        page, rows = {"next": f"{self.url}/api/v1/attempts?kind=verify&limit=500"}, []
        while page["next"]:
            page = requests.get(
                page["next"], headers={"Authorization": f"Bearer {self.key}"}
            ).json()
            rows += page["results"]
        logged = {row["id"]: row["accepted"] for row in rows}
        decided = [answer for answer in self.answers if answer.status == 200]
        assert not any(each.accepted and not each.genuine for each in self.answers)
        assert all(logged.get(each.attempt_id) == each.accepted for each in decided)
        assert len({each.attempt_id for each in decided}) == len(decided)
        return len(logged) - len(decided)

    def _verify(self, caller, name, genuine):
        fields = {"username": name, "image": OWNER_AGAIN if genuine else STRANGER}
        try:
            status, content = caller.answer(upload("/api/v1/verify", fields, b"", key=self.key))
        except (OSError, HTTPException):
            caller.close()
            return Answer(genuine, None)
        body = json.loads(content)
        accepted = bool(body.get("accepted") or body.get("token"))
        return Answer(genuine, status, accepted, body.get("attempt_id"), body.get("code"))
