"""The `facegate` command, which is also `manage.py`."""

import ast
import os
import sys
from importlib.metadata import version
from pathlib import Path

PACKAGES = ("authsite", "biometrics", "antispoof")
# One worker process is one core. These libraries read their thread count once, at import.
THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(overview())
        return
    if arguments == ["--version"]:
        print(version("facegate"))
        return

    # Not setdefault: a shell set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "authsite.settings"
    for name in THREAD_COUNTS:
        os.environ.setdefault(name, "1")

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from ml.networks.sources import ModelUnavailable

    try:
        import authsite.settings  # noqa: F401  Django would defer a bad setting's error.

        execute_from_command_line(["facegate", *arguments])
    except (ImproperlyConfigured, ModelUnavailable) as error:
        sys.exit(f"facegate: {error}")


def overview() -> str:
    """List our commands by their docstrings, without the cost of importing them."""
    root = Path(__file__).parent.parent
    summaries = {
        path.stem: (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]
        for package in PACKAGES
        for path in (root / package).glob("management/commands/[!_]*.py")
    }
    return "\n".join(
        [
            "usage: facegate COMMAND [options]\n",
            *(f"  {name:<19}{summary}" for name, summary in sorted(summaries.items())),
            "\n`facegate COMMAND --help` describes one. `facegate help` adds Django's own.",
        ]
    )
