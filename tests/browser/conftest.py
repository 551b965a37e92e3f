import pytest

from tests.browser.server import serving, visitors


@pytest.fixture
def page():
    with serving() as address, visitors(address) as visit:
        yield visit()
