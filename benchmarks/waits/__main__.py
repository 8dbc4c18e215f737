"""Everything else that a user waits for, at two sizes: python -m benchmarks.waits DATA"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.installations import call_in, new_site, seconds_to_start, seed
from benchmarks.pipeline import folder_named
from benchmarks.waits import browser, commands

PARTS = ("requests", "browser", "commands", "start")
SCALES = (1, 10)
ATTEMPTS, PICTURES, FILES = 10_000, 100, 100


def show(title, usual, tenfold, form):
    """Each of the two maps a wait to its time, and then to whatever else `form` shows."""
    print(f"\n| {title} | Usual | Ten times | Growth |\n|---|---|---|---|")
    for name, small in usual.items():
        large = tenfold[name]
        cells = (name, form.format(*small), form.format(*large), f"{large[0] / small[0]:.1f}")
        print(f"| {' | '.join(cells)} |", flush=True)


def main(data, parts, quick, folder):
    attempts, pictures, files = (
        size // 25 if quick else size for size in (ATTEMPTS, PICTURES, FILES)
    )
    repeats = 1 if quick else 3
    print(
        f"The usual site has {attempts // 10:,} users, {attempts:,} attempts and {pictures} "
        f"pictures. The usual folder has {files} photos, or {files // 10} people."
    )
    # Every request comes from one address, and those within the process name a host of their own.
    variables = {"FACEGATE_ADDRESS_RATE": "0", "FACEGATE_ALLOWED_HOSTS": "testserver"}
    sites = {scale: new_site(folder / f"site-{scale}", **variables) for scale in SCALES}
    for scale, site in sites.items():
        seed(site, scale * attempts)
        call_in(site, "seeding.keep_pictures", scale * pictures)
    if "requests" in parts:
        times = (call_in(site, "waits.endpoints.measure", repeats) for site in sites.values())
        show("Request (queries)", *times, "{:.1f} ms ({})")
    if "browser" in parts:
        times = (browser.measure(site, min(repeats, 2)) for site in sites.values())
        show("In Chromium", *times, "{:.2f} s")
    if "commands" in parts:
        times = (commands.measure(site, data, scale * files) for scale, site in sites.items())
        show("Command", *times, "{:.1f} s")
    if "start" in parts:
        fresh = new_site(folder / "fresh", FACEGATE_CACHE=str(folder / "cache"))
        print(f"\nThe first start, with no converted model: {seconds_to_start(fresh):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=folder_named)
    parser.add_argument("--only", dest="parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--quick", action="store_true", help="tiny counts, to see that it runs")
    with tempfile.TemporaryDirectory() as temporary:
        main(**vars(parser.parse_args()), folder=Path(temporary))
