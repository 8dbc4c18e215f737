"""A load client that leaves the cores to the server: requests are encoded once, beforehand."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

from urllib3 import encode_multipart_formdata


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    body: bytes
    headers: dict[str, str]
    # What a good answer holds, so that quick refusals can't pass for speed.
    expected: bytes


def upload(path, fields, expected, *, key=None, method="POST"):
    """A multipart call. Fields that are bytes go as files."""
    parts = {
        name: ("photo.jpg", value) if isinstance(value, bytes) else value
        for name, value in fields.items()
    }
    body, content_type = encode_multipart_formdata(parts)
    headers = {"Content-Type": content_type} | ({"Authorization": f"Bearer {key}"} if key else {})
    return Call(method, path, body, headers, expected)


class Caller(HTTPConnection):
    """Keeps its connection for as long as the server lets it."""

    def __init__(self, url):
        super().__init__(urlsplit(url).netloc, timeout=120)

    def answer(self, call):
        self.request(call.method, call.path, call.body, call.headers)
        response = self.getresponse()
        return response.status, response.read()

    def passes(self, call):
        return call.expected in self.answer(call)[1]

    def seconds(self, call):
        start = time.perf_counter()
        status, content = self.answer(call)
        assert call.expected in content, (status, content[:500])
        return time.perf_counter() - start


def drive(url, calls, clients, seconds):
    """Calls answered a second, while each client sends the next as soon as it has an answer."""
    start, numbers = time.perf_counter(), itertools.count()

    def client(_):
        answered = 0
        with closing(Caller(url)) as caller:
            while time.perf_counter() < start + seconds:
                caller.seconds(calls[next(numbers) % len(calls)])
                answered += 1
        return answered

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(client, range(clients))) / (time.perf_counter() - start)
