"""The core alone under ASan and UBSan, in buffers of exactly the right size."""

import pytest

from safety import faults
from safety.builds import NATIVE, SANITIZERS, SWEEP, Build, assert_caught, assert_passes, run

pytestmark = pytest.mark.slow

# The fuzzer, which has the sanitizers too, adds optimised builds of both backends in both tunings.
BUILDS = [
    Build("clang", "O0", 64, "speed"),
    Build("gcc", "O0", 64, "size"),
    Build("clang", "O0", 32, "size"),
    Build("clang", "O0", 32, "size", "minimal"),
]


def sanitized_sweep(build, directory, native=NATIVE):
    return run(
        build.compile_for_its_word_size(directory / "sweep", *SANITIZERS, *SWEEP, native=native)
    )


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_every_size_offset_and_refusal_is_clean(build, tmp_path):
    assert_passes(sanitized_sweep(build, tmp_path))


@pytest.mark.parametrize(
    "fault, report",
    [
        pytest.param(faults.READ_PAST_THE_INPUT, "READ of size 1", id="read past the input"),
        pytest.param(faults.WRITE_PAST_THE_OUTPUT, "WRITE of size 1", id="write past the output"),
        pytest.param(faults.MISALIGNED_LOAD, "misaligned address", id="misaligned load"),
    ],
)
def test_planted_memory_error_is_caught(fault, report, tmp_path):
    build = Build("clang", "O0", 32, "size", "minimal")
    assert_caught(sanitized_sweep(build, tmp_path, fault.plant(tmp_path)), report)
