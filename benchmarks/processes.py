"""What Linux says of a server's processes."""

import re
from pathlib import Path


def workers_of(server):
    """The ids of the web workers of a server without background tasks."""
    pid = server.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def megabytes(pid, measure="Rss"):
    """Rss counts a shared page in full for each process that has it, and Pss divides it."""
    totals = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(re.search(rf"^{measure}: +(\d+) kB", totals, re.MULTILINE)[1]) * 1024 / 1e6
