"""What the binding adds to the core: the whole module's flash, and its stack frame."""

import re
import subprocess
from pathlib import Path

from .build import ARM_CORES, MODULE, ROOT, Toolchain, flash_bytes, library_sources

# Generated headers for a MicroPython like a SAMD21's, with the module and without.
_WITH_MODULE, _STOCK = ROOT / "build/QEMU_M0", ROOT / "build/QEMU_M0-stock"
_BINDING = sorted(set(MODULE.glob("binding/*.c")) - {MODULE / "binding/natmod.c"})

_QSTR_OVERHEAD = 4 + 2 + 1 + 1  # a pointer, a hash, a length and a terminator
_MODULE_TABLE_ENTRY = 8


def _for_micropython(toolchain: Toolchain, micropython: Path) -> Toolchain:
    headers = (micropython, micropython / "ports/qemu", ROOT / "boards", _WITH_MODULE)
    return toolchain.with_flags(
        *(f"-I{folder.resolve()}" for folder in headers),
        '-DMP_CONFIGFILE="qemu/config.h"',
        '-DMICROPY_HW_MCU_NAME=""',
    )


def module_flash_bytes(profile: str, micropython: Path, directory: Path) -> int:
    """Code, tables, strings and new qstrs, on a Cortex-M0+ tuned for size."""
    switches = ("-DASCON_TUNE=size", f"-DASCON_PROFILE={profile}")
    toolchain = _for_micropython(ARM_CORES["m0plus"].with_flags(*switches), micropython)
    objects = toolchain.compile(library_sources() + _BINDING, directory)
    merged, linked = directory / "module.o", directory / "module.elf"
    toolchain.run("-r", *objects, "-lgcc", "-o", merged)
    # What MicroPython provides costs nothing more, so any address of ours can stand for it.
    undefined = subprocess.check_output(["arm-none-eabi-nm", "-uj", merged], text=True).split()
    stand_ins = [f"-Wl,--defsym={name}=ascon_permute" for name in undefined]
    toolchain.run(
        "-Wl,--gc-sections,--entry=ascon_module", *stand_ins, *objects, "-lgcc", "-o", linked
    )

    used = _qstrs(toolchain.run("-E", "-P", "-DNO_QSTR", *_BINDING))
    new = used - _qstrs((_STOCK / "genhdr/qstrdefs.generated.h").read_text())
    names = sum(len(name) + _QSTR_OVERHEAD for name in new)
    return flash_bytes([linked]) + names + _MODULE_TABLE_ENTRY


def _qstrs(text: str) -> set[str]:
    return set(re.findall(r"\bMP_QSTR_(\w+)", text))


def frame_bytes(toolchain: Toolchain, micropython: Path, directory: Path) -> int:
    """The largest frame that the binding holds while the core runs, as gcc reports it."""
    sources = [MODULE / "binding/functions.c", MODULE / "binding/streams.c"]
    reporting = _for_micropython(toolchain, micropython).with_flags("-fstack-usage")
    reports = [path.with_suffix(".su") for path in reporting.compile(sources, directory)]
    lines = [line for path in reports for line in path.read_text().splitlines()]
    return max(int(line.split("\t")[1]) for line in lines)
