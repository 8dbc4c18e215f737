"""Signing in with real Chromium. The times include the head turns of a scripted actor."""

import time
from collections import defaultdict
from contextlib import contextmanager
from statistics import median

from tests.actors import SolidHead
from tests.fixtures.browser import Tab, chromium


def measure(site, repeats):
    times = defaultdict(list)

    @contextmanager
    def timed(name):
        start = time.perf_counter()
        yield
        times[name].append(time.perf_counter() - start)

    with site.serve(workers=2) as server, chromium() as browser:
        tab = Tab(browser, server.url, SolidHead())
        tab.sign_up("grace")
        tab.enroll(remember=True)
        tab.click("I have saved them")
        tab.see("Your account")
        for _ in range(repeats):
            tab.sign_out()
            with timed("Opening the sign-in page"):
                tab.go("/sign-in/")
            with timed("A remembered browser, from the click to the account page"):
                tab.click("Continue with your face")
                tab.see("Your account")
    return {name: [median(each)] for name, each in times.items()}
