"""One Xtensa binary suits the ESP32, the S2 and the S3. qemu's core has more than they share."""

import re

import pytest

from machine_code.targets import TARGETS, XTENSA
from safety.builds import Fault

pytestmark = pytest.mark.slow

# By the S2's core-isa.h: zero-overhead loops, MAC16 and compare-and-swap.
NOT_ON_THE_S2 = r"\t(loop\w*|u?mul[as]?\.[ad]{2}\.\S+|ld(?:inc|dec)|s32c1i)\t"


@pytest.mark.parametrize(
    "build", [target for target in TARGETS if target.core == "xtensa"], ids=str, indirect=True
)
def test_no_instruction_is_one_that_the_esp32_s2_lacks(build):
    assert re.findall(NOT_ON_THE_S2, build.listing) == []


def test_planted_zero_overhead_loop_is_caught(tmp_path):
    fault = Fault("ascon/backend/xtensa.S", r"(?m)^\.Lmixed:", r"\g<0> loop t0, 1f; nop; 1:")
    assert re.findall(NOT_ON_THE_S2, XTENSA.build_assembly_with(fault, tmp_path).listing)
