"""Compiles the shipped core and backends as each port does."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

ROOT = Path(__file__).resolve().parents[3]
MODULE = ROOT / "native/ascon"


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    flags: tuple[str, ...]

    def with_flags(self, *flags: str) -> "Toolchain":
        return Toolchain(self.compiler, self.flags + flags)

    def run(self, *arguments: str | Path, directory: Path | None = None) -> str:
        command = [self.compiler, *self.flags, *arguments]
        return subprocess.check_output(command, cwd=directory, text=True)

    def version(self) -> str:
        return self.run("--version").splitlines()[0]

    def compile(self, sources: Iterable[Path], directory: Path) -> list[Path]:
        sources = list(sources)
        directory.mkdir(parents=True, exist_ok=True)
        self.run("-c", *sources, directory=directory)
        return [directory / f"{source.stem}.o" for source in sources]


def _samd(*flags: str) -> Toolchain:
    """The flags of MicroPython's ports/samd."""
    common = (
        "-Wall -Werror -std=c99 -nostdlib -mthumb -fsingle-precision-constant -Wdouble-promotion"
        " -Os -DNDEBUG -fdata-sections -ffunction-sections"
    )
    return Toolchain("arm-none-eabi-gcc", (*common.split(), *flags))


ARM_CORES = {
    "m0plus": _samd("-mtune=cortex-m0plus", "-mcpu=cortex-m0plus", "-msoft-float"),
    "m3": _samd("-mcpu=cortex-m3"),  # no SAMD, but it takes the backend's path without DSP
    "m4": _samd("-mtune=cortex-m4", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
}


def library_sources(module: Path = MODULE) -> list[Path]:
    return sorted([*module.glob("core/*.c"), *module.glob("backend/*.[cS]")])


def flash_bytes(objects: Iterable[Path]) -> int:
    total = 0
    for path in objects:
        with path.open("rb") as file:
            total += sum(
                section["sh_size"]
                for section in ELFFile(file).iter_sections()
                if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOBITS"
            )
    return total


def backend_bytes(objects: Sequence[Path]) -> int:
    names = {source.stem for source in MODULE.glob("backend/*.[cS]")}
    return flash_bytes(path for path in objects if path.stem in names)
