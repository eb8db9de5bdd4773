"""After a call, the portable backends leave nothing of a secret on the stack or in a stream."""

import pytest

from safety import faults
from safety.builds import (
    NATIVE,
    OPTIMISED_BUILDS,
    PROGRAMS,
    Build,
    assert_caught,
    assert_passes,
    run,
)

pytestmark = pytest.mark.slow


def search_dead_stack(build, directory, *flags, native=NATIVE):
    # Lazy binding would save every register deep in the stack at the first call to memset.
    arguments = (PROGRAMS / "dead_stack.c", "-Wl,-z,now", *flags)
    return run(build.compile(directory / "program", *arguments, native=native))


@pytest.mark.parametrize("build", OPTIMISED_BUILDS, ids=str)
def test_dead_stack_and_finished_streams_do_not_depend_on_secrets(build, tmp_path):
    assert_passes(search_dead_stack(build, tmp_path))


@pytest.mark.parametrize("level", ["O2", "Os"])
@pytest.mark.parametrize("tuning", ["speed", "size"])
def test_the_same_holds_with_the_few_registers_of_a_32_bit_cpu(level, tuning, tmp_path):
    assert_passes(search_dead_stack(Build("gcc", level, 32, tuning), tmp_path, "-m32"))


@pytest.mark.parametrize(
    "fault, report",
    [
        pytest.param(faults.DROPPED_SCRUB, "secret left", id="dropped scrub"),
        pytest.param(faults.SPILL_BELOW_THE_SCRUB, "secret left", id="spill below the scrub"),
        pytest.param(faults.DROPPED_WIPE, "is_filled(&aead", id="dropped wipe"),
    ],
)
def test_planted_residue_is_caught(fault, report, tmp_path):
    assert_caught(search_dead_stack(Build(), tmp_path, native=fault.plant(tmp_path)), report)
