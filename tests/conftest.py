import os
from pathlib import Path

import pytest

pytest_plugins = [
    "tests.fixtures.api",
    "tests.fixtures.browser",
    "tests.fixtures.visitor",
    "tests.fixtures.matching",
    "tests.fixtures.services",
    "tests.fixtures.site",
    "tests.fixtures.staff",
]


@pytest.fixture(scope="session")
def data():
    """The folder of real faces and attacks, which is not part of the project."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("FACEGATE_TEST_DATA", default))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("FACEGATE_REQUIRE_DATA") else pytest.skip
        stop("needs the face data: set FACEGATE_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def pipeline():
    from ml.pipeline import Pipeline

    return Pipeline.load()


@pytest.fixture(scope="session")
def matcher():
    from ml.match import Matcher

    return Matcher.load()
