import pytest


@pytest.fixture
def two_items():
    return ["bottom", "top"]
