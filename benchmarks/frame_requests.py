"""CPU time of a challenge's frame beside a verification, each as a whole request.

python -m benchmarks.frame_requests
"""

import os
import time
from collections import defaultdict
from statistics import median

import django
from django.core.signals import request_finished, request_started

ROUNDS = 8
MOST_RATIO = 1 / 3


def measure() -> dict[str, float]:
    from django.test.utils import setup_test_environment

    from biometrics import state
    from tests.actors import jpeg
    from tests.fixtures import visitor
    from tests.fixtures.api import Api

    setup_test_environment()
    state.prepare()
    visitor.enrolled("ada")
    browser, head = visitor.Visitor().sign_in(remember=True), visitor.head()
    api = Api(scopes=["verify"], site_accounts=True)
    clock, spent = [], defaultdict(list)
    for signal in (request_started, request_finished):
        signal.connect(lambda **_: clock.append(time.process_time()), weak=False)

    for _ in range(ROUNDS):
        browser.sign_out().pick_device()
        play = visitor.Play(browser, visitor.FACE, key=browser.key)
        while "guidance" in play.send().json():
            # The few that are gated or embedded are among these, and do not move the median.
            spent["frame"].append(clock[-1] - clock[-2])
            if play.index % 5 == 0:
                assert api.reason("ada", jpeg(head.frame())) == "match"
                spent["verification"].append(clock[-1] - clock[-2])
            time.sleep(0.1)
    return {kind: 1000 * median(seconds) for kind, seconds in spent.items()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    costs = measure()
    ratio = costs["frame"] / costs["verification"]
    print(f"frame: {costs['frame']:.1f} ms, verification: {costs['verification']:.1f} ms")
    print(f"ratio: {ratio:.2f}, to be at most {MOST_RATIO:.2f}")
    raise SystemExit(ratio > MOST_RATIO)
