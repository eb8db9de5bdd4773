"""What a run was made on."""

import gc
import sys

import ascon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Any


def describe(clock: str, resolution_us: float, cpu_hz: "int | None") -> "dict[str, Any]":
    board = getattr(sys.implementation, "_machine", sys.platform)
    emulated = "QEMU" in board
    gc.collect()
    return {
        "board": board,
        "firmware": sys.version.split("; ")[-1],
        "runtime": sys.implementation.name,
        "emulated": emulated,
        # Our emulated boards advance their clock by one cycle an instruction.
        "unit": "instructions" if emulated and cpu_hz else "us",
        "cpu_hz": cpu_hz,
        "clock": clock,
        "resolution_us": resolution_us,
        "free_heap": gc.mem_free() if hasattr(gc, "mem_free") else None,
        "version": getattr(ascon, "__version__", None),
        "backend": ascon.backend,
        "tuning": getattr(ascon, "tuning", None),
        "profile": "full" if hasattr(ascon, "Encryptor") else "minimal",
        "built_in": not hasattr(ascon, "__file__"),
    }
