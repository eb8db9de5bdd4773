"""Which runtimes a test takes, if not all of those with the full interface."""

import pytest

from harness import FULL_INTERFACE, RUNTIMES

every_profile = pytest.mark.runtimes(*FULL_INTERFACE, "unix-minimal", "QEMU_M0-mpy-minimal")
micropython_only = pytest.mark.runtimes(
    *(name for name in FULL_INTERFACE if RUNTIMES[name].is_micropython)
)
