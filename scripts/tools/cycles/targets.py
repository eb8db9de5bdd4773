"""The fastest published peers, and the limits that this project holds itself to."""

from typing import NamedTuple


class Figures(NamedTuple):
    e16: int
    e1024: int
    h1024: int | None = None
    backend_bytes: int | None = None


# The best of the designers' ascon-c at 446347f and of ascon-suite, with gcc 12 and this method.
# Each column's best may come from another build. They are quoted: `make cycles` does not run them.
PEERS = {
    "m0plus-speed": ("best peer of any size", Figures(6_034, 106_237, 242_000)),
    "m0plus-size": ("best peer under 3 KiB", Figures(6_301, 108_991, 267_439)),
    "m4-speed": ("best peer of any size", Figures(2_379, 42_714, 96_196)),
    "m4-size": ("best peer under 3 KiB", Figures(2_849, 48_135, 108_613)),
    "xtensa": ("best peer (v1.2 only)", Figures(3_210, 53_043, 152_097)),
    "x86-64": ("best peer", Figures(1_811, 29_909)),
}

LIMITS = {
    "m0plus-speed": Figures(5_550, 86_000, 232_000, 4_608),
    "m0plus-size": Figures(6_000, 91_000, 250_000, 1_408),
    "m4-speed": Figures(2_550, 37_000, 93_000, 4_096),
    "m4-size": Figures(2_800, 40_000, 101_000, 2_560),
    "xtensa": Figures(3_600, 50_000, 142_000, 1_536),
    "x86-64": Figures(2_300, 31_500),
}

# How much more than e1024 each may cost.
RATIO_LIMITS = {"d1024": 1.03, "e1024_128a": 1.15, "e1024_unaligned": 1.15}

FLASH_LIMITS = {"m0plus-minimal": 4_096, "m0plus-full": 7_168}
STACK_LIMIT = 400
