"""A gunicorn worker that gives a thread only to a request that has arrived whole.

gunicorn's threaded worker reads a request in the thread that will answer it, and queues without
limit. Here the event loop does the reading, so a slow sender costs a socket and its bytes, and
the loop refuses at once what the threads could not start on soon.
"""

import io
import selectors
import socket
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.conf import settings
from gunicorn import http
from gunicorn.http.errors import ParseException
from gunicorn.workers.gthread import TConn, ThreadWorker

from authsite import errors, metrics
from authsite.backlogs import Backlog
from biometrics.api.problems import MAX_REQUEST_BYTES

HEAD_END = b"\r\n\r\n"
MAX_HEAD_BYTES = 64 * 1024
# For all the bodies of a worker, arriving or being answered.
MAX_HELD_BYTES = 2 * MAX_REQUEST_BYTES
READ_BYTES = 256 * 1024
# A request has FACEGATE_READ_SECONDS, and one more second for each so many bytes.
SLOWEST_BYTES_A_SECOND = 8 * 1024
LONGEST_QUEUE_SECONDS = 5
# Closing while the peer still sends would reset the connection, and lose it the answer.
LINGER_SECONDS = 5
# A monitor must be able to tell a busy server from a dead one.
NEVER_REFUSED = ("/healthz", "/metrics")


@dataclass(eq=False)
class Arrival:
    conn: TConn
    deadline: float
    received: io.BytesIO = field(default_factory=io.BytesIO)
    request: Any = None
    length: int = 0
    size: int = 0
    closing: bool = False


class Reception(ThreadWorker):
    """Everything here runs on the event loop's thread, apart from `_answer`."""

    backlog: Backlog

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Both are in order, oldest first.
        self.arriving: dict[TConn, Arrival] = {}
        self.admitted: dict[Future[bool], float] = {}
        self.held_bytes = 0
        self.swept_at = 0.0

    def enqueue_req(self, conn: TConn) -> None:
        """gunicorn calls this for a new connection, and for a kept one that speaks again."""
        # Silent connections must not use up the places of new ones.
        if self.nr_conns >= self.worker_connections:
            if len(self.keepalived_conns) > len(self.arriving):
                self.keepalived_conns[0].timeout = 0
            elif self.arriving:
                self._close(next(iter(self.arriving.values())))
        self._watch(Arrival(conn, time.monotonic() + settings.FACEGATE_READ_SECONDS))

    def murder_pending(self) -> None:
        """gunicorn calls this after each round of events, and at least once a second."""
        now = time.monotonic()
        if now - self.swept_at < 0.5:
            return
        self.swept_at = now
        for arrival in list(self.arriving.values()):
            if arrival.deadline <= now or not (self.alive or arrival.size):
                if arrival.size:
                    self._refuse(arrival, "request_timeout")
                else:
                    self._close(arrival)

    def _watch(self, arrival: Arrival) -> None:
        self.arriving[arrival.conn] = arrival
        self.poller.register(
            arrival.conn.sock, selectors.EVENT_READ, partial(self._receive, arrival)
        )
        arrival.conn.sock.setblocking(False)

    def _unwatch(self, arrival: Arrival) -> None:
        del self.arriving[arrival.conn]
        self.poller.unregister(arrival.conn.sock)

    def _receive(self, arrival: Arrival, sock: socket.socket) -> None:
        # An earlier event of the same round may have ended it.
        if self.arriving.get(arrival.conn) is not arrival:
            return
        try:
            data = sock.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._close(arrival)
        elif not arrival.closing:
            arrival.received.write(data)
            arrival.size += len(data)
            self.held_bytes += len(data)
            arrival.deadline += len(data) / SLOWEST_BYTES_A_SECOND
            self._make_room()
            if self.arriving[arrival.conn] is arrival:
                self._advance(arrival)

    def _advance(self, arrival: Arrival) -> None:
        if arrival.request is None:
            head, end, rest = arrival.received.getvalue().partition(HEAD_END)
            if len(head) > MAX_HEAD_BYTES:
                return self._refuse(arrival, "invalid_request")
            if not end:
                return
            try:
                self._read_head(arrival, head + end, rest)
            except (ParseException, OSError, ValueError):
                return self._refuse(arrival, "invalid_request")
            if arrival.length > MAX_REQUEST_BYTES:
                return self._refuse(arrival, "request_too_large")
            if arrival.length < 0:
                return self._refuse(arrival, "length_required")
            self._invite_body(arrival)
        if arrival.received.tell() >= arrival.length:
            if self._is_overloaded() and arrival.request.path not in NEVER_REFUSED:
                return self._refuse(arrival, "overloaded")
            self._admit(arrival)

    def _read_head(self, arrival: Arrival, head: bytes, rest: bytes) -> None:
        arrival.conn.parser = http.get_parser(self.cfg, [head], arrival.conn.client)
        arrival.request = next(arrival.conn.parser)
        # A chunked body has no length.
        arrival.length = getattr(arrival.request.body.reader, "length", -1)
        arrival.received = io.BytesIO()
        arrival.received.write(rest)

    def _invite_body(self, arrival: Arrival) -> None:
        if arrival.request._expected_100_continue:
            arrival.request._expected_100_continue = False
            with suppress(OSError):
                arrival.conn.sock.send(b"HTTP/1.1 100 Continue\r\n\r\n")

    def _make_room(self) -> None:
        """The oldest upload goes first, so that stalled ones can't keep a new one out."""
        while self.held_bytes > MAX_HELD_BYTES:
            oldest = next((each for each in self.arriving.values() if each.size), None)
            if oldest is None:
                return
            self._refuse(oldest, "overloaded")

    def _is_overloaded(self) -> bool:
        waiting = (since for future, since in self.admitted.items() if not _has_begun(future))
        now = time.monotonic()
        return (
            len(self.admitted) >= settings.FACEGATE_QUEUE
            or now - next(waiting, now) > LONGEST_QUEUE_SECONDS
        )

    def _admit(self, arrival: Arrival) -> None:
        self._unwatch(arrival)
        if arrival.received.tell() > arrival.length:
            # A pipelined request, which its sender repeats on seeing the close (RFC 9112, 9.3.2).
            arrival.received.truncate(arrival.length)
            arrival.request.force_close()
        self.backlog.report(len(self.admitted) + 1)
        if self.backlog.is_uneven():
            arrival.request.force_close()
        arrival.received.seek(0)
        arrival.request.body = arrival.received
        future = self.tpool.submit(self._answer, arrival)
        self.admitted[future] = time.monotonic()
        future.add_done_callback(partial(self.method_queue.defer, self._answered, arrival))

    def _answer(self, arrival: Arrival) -> bool:
        """Returns whether the connection may be used again."""
        try:
            arrival.conn.sock.settimeout(settings.FACEGATE_READ_SECONDS)
            return bool(self.handle_request(arrival.request, arrival.conn))
        except (OSError, StopIteration):
            pass  # The peer has gone, or has stopped reading.
        except ParseException:
            _send(arrival, "invalid_request")
        except Exception:
            self.log.exception("A request failed outside the application.")
            _send(arrival, "server_error")
        return False

    def _answered(self, arrival: Arrival, future: Future[bool]) -> None:
        del self.admitted[future]
        self.backlog.report(len(self.admitted))
        if future.result():
            self._release(arrival)
            self.finish_request(arrival.conn, future)
        else:
            self._linger(arrival)

    def _refuse(self, arrival: Arrival, code: str) -> None:
        self._unwatch(arrival)
        _send(arrival, code)
        self._linger(arrival)

    def _linger(self, arrival: Arrival) -> None:
        self._release(arrival)
        with suppress(OSError):
            arrival.conn.sock.shutdown(socket.SHUT_WR)
        self._watch(Arrival(arrival.conn, time.monotonic() + LINGER_SECONDS, closing=True))

    def _close(self, arrival: Arrival) -> None:
        self._unwatch(arrival)
        self._release(arrival)
        self.nr_conns -= 1
        arrival.conn.close()

    def _release(self, arrival: Arrival) -> None:
        self.held_bytes -= arrival.size
        arrival.received.close()


def _has_begun(future: Future[bool]) -> bool:
    return future.running() or future.done()


def _send(arrival: Arrival, code: str) -> None:
    response = errors.refusal(code, retry_after=1 if code == "overloaded" else None)
    response["Content-Length"], response["Connection"] = len(response.content), "close"
    metrics.count_request("(reception)", response.status_code)
    status = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
    with suppress(OSError):
        arrival.conn.sock.send(status.encode() + response.serialize())
