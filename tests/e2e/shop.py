"""Drive a real server as one of its clients and as its admin, and watch its workers."""

import os
import re
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from functools import partial

import requests

from tests import lessons, pictures
from tests.fixtures.visitor import PASSWORD
from tests.services import until

PATIENCE = 900
ID = r"[0-9a-f-]{36}"


eventually = partial(until, seconds=PATIENCE)


class Shop:
    """A client of the API, and a view of the site's database and processes."""

    def __init__(self, site, server):
        self.site, self.server = site, server
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Bearer {site.key(scopes='enroll,verify,erase')}"
        self.setup_link = re.search(r"http\S+/setup/\S+", server.log.read_text())[0]

    def call(self, method, path, image=None, **fields):
        body = {"files": {"image": image}, "data": fields} if image else {"json": fields or None}
        url = f"{self.server.url}/api/v1/{path}"
        response = self.http.request(method, url, timeout=120, **body)
        response.raise_for_status()
        return response.json() if response.content else None

    def enroll(self, name):
        self.call("POST", f"users/{name}/faces", pictures.OWNER, consent=True)

    def make_attempts(self, users=lessons.RECORDINGS):
        """Returns the right answer for each attempt's picture."""
        answers = {}
        for index in range(users):
            self.enroll(name := f"user-{index}")
            self.call("PATCH", f"users/{name}", keep_images=True)
            for image, answer in lessons.recording(index % lessons.RECORDINGS):
                answers[self.call("POST", "verify", image, username=name)["attempt_id"]] = answer
        self.enroll("ada")
        return answers

    def version_in_use(self):
        attempt = self.call("POST", "verify", pictures.OWNER_AGAIN, username="ada")
        assert attempt["accepted"]
        query = "SELECT model_version FROM biometrics_attempt WHERE id = ?"
        return self.sql(query, attempt["attempt_id"].replace("-", ""))[0][0]

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.site.home / "facegate.sqlite3", timeout=60)) as db, db:
            db.row_factory = sqlite3.Row
            return db.execute(query, values).fetchall()

    def run(self):
        run = self.sql("SELECT * FROM antispoof_trainingrun")[0]
        assert run["state"] != "failed", run["error"] + self.server.log.read_text()
        return run

    def trainer(self):
        """The training process of this server, as (its id, its worker's id), if there is one."""
        table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,args="], text=True)
        time.sleep(0.1)  # This is polled, and `ps` is not free.
        rows = [line.split(None, 2) for line in table.splitlines()]
        parents = {int(pid): int(parent) for pid, parent, _ in rows}
        for pid, worker, command in rows:
            supervisor = parents.get(int(worker))
            if parents.get(supervisor) == self.server.process.pid and "trainer" in command:
                return int(pid), int(worker)

    def kill_worker(self):
        """Returns once the run has started again."""
        claims = self.run()["claims"]
        trainer, worker = eventually(self.trainer)
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: not is_running(trainer))
        # Spares the test the half minute for which a worker may be silent.
        self.sql("UPDATE antispoof_trainingrun SET heartbeat_at = '2000-01-01 00:00:00'")
        eventually(lambda: self.run()["claims"] > max(claims, 1))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


class Admin:
    """The first admin, sending what the pages' forms send."""

    def __init__(self, shop):
        self.url, self.http = f"{shop.server.url}/admin/", requests.Session()
        self.http.get(shop.setup_link)
        self._post(shop.setup_link, username="root", password1=PASSWORD, password2=PASSWORD)

    def get(self, path):
        return self.http.get(self.url + path)

    def post(self, path, **fields):
        return self._post(self.url + path, **fields)

    def label(self, answers):
        page = self.get("review/").text
        for _ in answers:
            picture, attempt = (
                re.search(f"{path}/({ID})", page)[1] for path in ("review", "attempt")
            )
            page = self.post(f"review/{picture}/", answer=answers[attempt])
            page = page[page.index('id="content"') :]
        assert "Nothing to review" in page

    def _post(self, url, **fields):
        response = self.http.post(
            url, fields | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        )
        response.raise_for_status()
        return response.text


@contextmanager
def shop_of(site, workers=1, **variables):
    site.variables |= variables
    with site.serve(workers, background=True) as server:
        yield Shop(site, server)
