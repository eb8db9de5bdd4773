"""The cycle model, on a program that is priced here line by line."""

import shutil

import pytest
from unicorn import UC_HOOK_BLOCK

from tools.cycles.arm import Image, Machine
from tools.cycles.build import MODULE

pytestmark = pytest.mark.slow

# (instruction, times executed, cycles in all on the M0+, and on the M4)
PROGRAM = [
    ("push {r4, r5, lr}", 1, 4, 4),
    ("movs r1, #3", 1, 1, 1),
    ("1: ldr r2, [r0]", 3, 6, 6),
    ("ldrb r3, [r0, #4]", 3, 6, 3),
    ("str r2, [r0, #4]", 3, 6, 3),
    ("subs r1, #1", 3, 3, 3),
    ("bne 1b", 3, 2 + 2 + 1, 3 + 3 + 1),
    ("bl 2f", 1, 3, 3),
    ("pop {r4, r5, pc}", 1, 6, 6),
    ("2: ldm r0!, {r2, r3}", 1, 3, 3),
    ("bx lr", 1, 2, 3),
]


@pytest.mark.parametrize(("core", "column"), [("m0plus", 2), ("m4", 3)])
def test_a_known_program_gets_its_known_price(tmp_path, core, column):
    module = shutil.copytree(MODULE, tmp_path / "ascon")
    lines = ['#include "thumb.inc"', "function known", *(row[0] for row in PROGRAM), ""]
    (module / "backend/known.S").write_text("\n".join(lines))
    machine = Machine(Image(core, "size", tmp_path / "objects", module))
    blocks = []
    machine.cpu.hook_add(UC_HOOK_BLOCK, lambda _, at, size, __: blocks.append((at, size)))
    machine.call("known", machine.put(bytes(8)))
    assert machine.price(blocks) == (
        sum(row[1] for row in PROGRAM),
        sum(row[column] for row in PROGRAM),
    )
