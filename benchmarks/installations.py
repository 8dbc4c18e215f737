"""Throwaway sites, run as an operator would run them."""

import json
import os
import time

from tests.fixtures.site import Site


def new_site(folder, **variables):
    """It logs each request, as a public site does, and keeps its bytecode, as after pip."""
    folder.mkdir()
    usual = {"FACEGATE_LOG_LEVEL": "info", "PYTHONDONTWRITEBYTECODE": ""}
    return Site(folder, variables=usual | variables)


def call_in(site, function, *arguments):
    """Call `module.function` of this package in a process of the site. It may return JSON."""
    module, name = function.rsplit(".", 1)
    code = f"import json; from benchmarks.{module} import {name}; "
    code += f"print(json.dumps({name}(*{arguments!r})))"
    result = site.run("shell", "--no-imports", "--command", code)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def seed(site, attempts):
    """Returns a key of the client whose users they are."""
    key = site.key()
    call_in(site, "seeding.fill", attempts)
    # Or the disk would still be busy with these rows while it is being timed.
    os.sync()
    return key


def seconds_to_run(site, *arguments, exits=(0,)):
    start = time.perf_counter()
    result = site.run(*arguments)
    assert result.returncode in exits and "Traceback" not in result.stderr, result.stderr
    return time.perf_counter() - start


def seconds_to_start(site):
    """From `facegate serve` with two workers and the background tasks, until /readyz passes."""
    start = time.perf_counter()
    with site.serve(workers=2, background=True):
        return time.perf_counter() - start
