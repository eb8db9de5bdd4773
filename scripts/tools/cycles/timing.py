"""Cycles for Cortex-M0+ and Cortex-M4 instructions at zero wait states: a model, not silicon."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_CONDITION = "(eq|ne|hs|cs|lo|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    operands: str

    def is_a(self, pattern: str) -> bool:
        return re.fullmatch(rf"({pattern}){_CONDITION}?(\.[nw])?", self.mnemonic) is not None

    @property
    def is_single_load(self) -> bool:
        return self.is_a("ldr(b|h|sb|sh)?")

    @property
    def is_single_store(self) -> bool:
        return self.is_a("str[bh]?")

    @property
    def listed_registers(self) -> int:
        if not self.is_a("push|pop|ldm(db)?|stm(db)?"):
            return 0
        return self.operands.partition("{")[2].count(",") + 1

    @property
    def writes_pc(self) -> bool:
        if self.listed_registers:
            return "pc" in self.operands
        return self.is_a("b|bl|bx|blx|cbn?z|tb[bh]") or self.operands.startswith("pc,")

    @property
    def always_jumps(self) -> bool:
        return self.mnemonic in ("b", "b.w", "bl", "bx", "blx")


# Takes an instruction, the one before it, and whether it changed the flow.
Model = Callable[[Instruction, Instruction | None, bool], int]


def cortex_m0plus(instruction: Instruction, previous: Instruction | None, taken: bool) -> int:
    if instruction.listed_registers:
        return (3 if instruction.writes_pc else 1) + instruction.listed_registers
    if instruction.is_single_load or instruction.is_single_store:
        return 2
    if instruction.mnemonic == "bl":
        return 3
    return 2 if taken else 1


def cortex_m4(instruction: Instruction, previous: Instruction | None, taken: bool) -> int:
    cycles = 1 + instruction.listed_registers
    if instruction.is_single_load:
        pipelined = previous and (previous.is_single_load or previous.is_single_store)
        cycles = 1 if pipelined else 2
    elif instruction.is_a("ldrd|strd"):
        cycles = 3
    return cycles + (2 if taken else 0)


MODELS: dict[str, Model] = {"m0plus": cortex_m0plus, "m3": cortex_m4, "m4": cortex_m4}
