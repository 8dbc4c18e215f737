"""Requests a minute, for each key and each address. Nothing here touches the database.

With Redis the counts are the whole site's. Without it, or while it is down, they are each host's.
"""

import fcntl
import math
import mmap
import struct
import tempfile
import threading
import time
from functools import cache
from ipaddress import ip_network
from logging import getLogger

from django.conf import settings
from django.http import HttpRequest

from biometrics.models import ApiKey

WINDOW_SECONDS = 60
REDIS_TIMEOUT = 0.25
REDIS_REST_SECONDS = 5

log = getLogger(__name__)


class RateLimited(Exception):
    def __init__(self, retry_after: int) -> None:
        super().__init__(retry_after)
        self.retry_after = retry_after


class HostCounts:
    """A table of fixed size, shared with every process that is forked after it is made."""

    SLOT = struct.Struct("qq")
    SLOTS = 1 << 16

    def __init__(self) -> None:
        self._table = mmap.mmap(-1, self.SLOT.size * self.SLOTS)
        # A file's lock, unlike a semaphore, is released when its holder is killed.
        self._processes = tempfile.TemporaryFile()  # noqa: SIM115
        self._threads = threading.Lock()

    def add(self, name: str, cost: int) -> int:
        # Python's hash is seeded at random, so nobody can aim at another's slot.
        mark = hash(name)
        offset = mark % self.SLOTS * self.SLOT.size
        with self._threads:
            fcntl.lockf(self._processes, fcntl.LOCK_EX)
            try:
                holder, count = self.SLOT.unpack_from(self._table, offset)
                count = cost + (count if holder == mark else 0)
                self.SLOT.pack_into(self._table, offset, mark, count)
            finally:
                fcntl.lockf(self._processes, fcntl.LOCK_UN)
        return int(count)


class SiteCounts:
    def __init__(self, url: str) -> None:
        import redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        self._redis = redis.Redis.from_url(
            url,
            socket_timeout=REDIS_TIMEOUT,
            socket_connect_timeout=REDIS_TIMEOUT,
            retry=Retry(NoBackoff(), 0),
        )
        self._failure = redis.RedisError
        self._rest_until = 0.0

    def add(self, name: str, cost: int) -> int:
        """0 if Redis does not answer."""
        if time.monotonic() < self._rest_until:
            return 0
        key = f"facegate:rate:{name}"
        try:
            commands = self._redis.pipeline()
            commands.incrby(key, cost)
            commands.expire(key, 2 * WINDOW_SECONDS)
            return int(commands.execute()[0])
        except self._failure as error:
            self._rest_until = time.monotonic() + REDIS_REST_SECONDS
            log.warning("Rate limits are counted on this host alone, for Redis failed: %s", error)
            return 0


@cache
def counters() -> tuple[HostCounts | SiteCounts, ...]:
    """The server calls this before it forks."""
    if settings.REDIS_URL:
        return HostCounts(), SiteCounts(settings.REDIS_URL)
    return (HostCounts(),)


def charge_key(key: ApiKey) -> None:
    _charge(f"key:{key.pk}", settings.FACEGATE_KEY_RATE, 1)


def charge_address(request: HttpRequest, cost: int = 1) -> None:
    address = request.META.get("REMOTE_ADDR", "")
    if ":" in address:
        # One subscriber holds a whole /64.
        address = str(ip_network((address, 64), strict=False))
    limit = settings.FACEGATE_ADDRESS_RATE
    _charge(f"address:{address}", limit, min(cost, limit))


def _charge(who: str, limit: int, cost: int) -> None:
    if not limit:
        return
    window, elapsed = divmod(time.time(), WINDOW_SECONDS)
    if max(counts.add(f"{who}:{window:.0f}", cost) for counts in counters()) > limit:
        raise RateLimited(math.ceil(WINDOW_SECONDS - elapsed))
