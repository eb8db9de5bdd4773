import gc

import pytest


@pytest.fixture(autouse=True)
def quick_collections():
    """ascon_bench collects often, and each time CPython would walk all of pytest's objects."""
    gc.freeze()
    yield
    gc.unfreeze()
