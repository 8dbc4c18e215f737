import pytest

from tests.fixtures.relying_party import notes  # noqa: F401
from tests.fixtures.visitor import Visitor


@pytest.fixture
def browser(member):
    """Ada's, signed in with her password and a recovery code."""
    return Visitor().sign_in_with_code(member)
