"""No secret steers a branch or an address in the portable backends' x86-64 machine code."""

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


def under_valgrind(build, directory, native=NATIVE):
    declassify = ("-include", PROGRAMS / "declassify.h")
    program = build.compile(
        directory / "program", *declassify, PROGRAMS / "constant_time.c", native=native
    )
    return run("valgrind", "--quiet", "--error-exitcode=1", "--read-inline-info=no", program)


@pytest.mark.parametrize("build", OPTIMISED_BUILDS, ids=str)
def test_no_branch_or_address_depends_on_key_mask_message_or_tag(build, tmp_path):
    assert_passes(under_valgrind(build, tmp_path))


def test_only_the_verdict_of_a_comparison_is_declared_public():
    uses = [
        (path.name, line.strip())
        for path in NATIVE.glob("ascon/**/*.[ch]")
        for line in path.read_text().splitlines()
        if "ASCON_DECLASSIFY(" in line and not line.startswith("#define")
    ]
    assert uses == [("secrets.c", "ASCON_DECLASSIFY(&unequal, sizeof unequal);")]


@pytest.mark.parametrize(
    "fault, report",
    [
        pytest.param(faults.EARLY_EXIT_COMPARE, "Conditional jump", id="early-exit compare"),
        pytest.param(faults.TABLE_LOOKUP, "Use of uninitialised value", id="table look-up"),
    ],
)
def test_planted_leak_is_caught(fault, report, tmp_path):
    assert_caught(under_valgrind(Build(), tmp_path, fault.plant(tmp_path)), report)
