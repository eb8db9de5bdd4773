import json

import pytest

from harness import ROOT, unavailable


@pytest.fixture(scope="session")
def counted():
    path = ROOT / "build/cycles.json"
    if not path.exists():
        unavailable("run `make cycles` first")
    return json.loads(path.read_text())
