"""Time and heap of Ascon and its rivals, on MicroPython, CircuitPython and CPython.

A SAMD21 has no room for all of this package, so each part is dropped when its turn is over.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Any, Emit, Sequence

PRESETS = "full", "latency", "rate", "ciphers"
SIZES = 16, 32, 64, 256, 1024
SUITES = "variants", "baselines", "firmware"


def run(
    preset: str = "full",
    sizes: "Sequence[int]" = SIZES,
    algorithms: "Sequence[str] | None" = None,
    suites: "Sequence[str]" = SUITES,
    emit: "Emit | None" = None,
) -> None:
    """Print the table of "full", "latency", "rate" or "ciphers", or pass its records to `emit`.

    `sizes`, `algorithms` and `suites` narrow the full table; a study's table is fixed.
    """
    if preset not in PRESETS:
        raise ValueError("preset must be full, latency, rate or ciphers")
    load("answers").check_variants()
    clock, cpu_hz = load("clock").find()
    meter = load("meter").Meter(*clock[1:])
    facts = load("facts").describe(clock[0], meter.resolution, cpu_hz)
    emit = emit or load("text").Printer().show
    emit(("facts", facts))
    bench = load("bench").Bench(meter, facts, emit)
    del facts
    if preset == "full":
        for suite in suites:
            bench.measure_suite(suite, sizes, algorithms)
    else:
        load("study_" + preset).run(bench)
    emit(("end",))


def load(part: str) -> "Any":
    """Import a part of this package so that it lasts only as long as the caller holds it."""
    gc.collect()
    name = "ascon_bench." + part
    __import__(name)
    globals().pop(part, None)
    return sys.modules.pop(name)
