"""The ESP32 family, through the user's ESP-IDF."""

from __future__ import annotations

import re
import shlex
import shutil
import struct
from collections.abc import Iterator
from pathlib import Path

from tools.firmware.port import Port
from tools.firmware.settings import FirmwareError

_PARTITION = struct.Struct("<2sBBII20x")  # magic, type, subtype, offset, size
_APPLICATION = (b"\xaa\x50", 0)


class Esp32(Port):
    folder = "esp32"

    def problems(self) -> Iterator[str]:
        idf = self.environment.get("IDF_PATH", "")
        if not idf or not Path(idf, "tools/cmake/project.cmake").exists():
            yield (
                (f"IDF_PATH={idf} is not an ESP-IDF" if idf else "IDF_PATH is not set")
                + f". Get a version that {self.directory / 'README.md'} names:\n"
                "    git clone --recursive -b VERSION https://github.com/espressif/esp-idf.git\n"
                "    esp-idf/install.sh && . esp-idf/export.sh"
            )
        elif not shutil.which("idf.py"):
            yield f"ESP-IDF's tools are not on PATH. In this shell, run\n    . {idf}/export.sh"
        yield from self.missing_host_compiler()
        common = (self.directory / "esp32_common.cmake").read_text(errors="replace")
        named = re.findall(r"^list\(APPEND GIT_SUBMODULES (lib/[\w.-]+)\)", common, re.MULTILINE)
        needed = ("lib/berkeley-db-1.xx", "lib/micropython-lib", *named)
        yield from self.missing_submodules(needed, "submodules")

    @property
    def elf(self) -> Path:
        return self.build_directory / "micropython.elf"

    @property
    def image(self) -> Path:
        """Not firmware.bin, whose padding erases the NVS partition and a sensor's key with it."""
        return self.build_directory / "micropython.bin"

    def nm(self) -> str:
        cache = (self.build_directory / "CMakeCache.txt").read_text(errors="replace")
        found = re.search(r"^CMAKE_NM:FILEPATH=(.+)", cache, re.MULTILINE)
        return found[1] if found else "nm"

    def flash_left(self) -> int:
        table = self.build_directory / "partition_table/partition-table.bin"
        for magic, kind, _, _, size in _PARTITION.iter_unpack(table.read_bytes()):
            if (magic, kind) == _APPLICATION:
                return int(size) - self.image.stat().st_size
        raise FirmwareError(f"{table} has no partition for the application.")

    def flash_command(self) -> str:
        return shlex.join(
            ["idf.py", "-C", str(self.directory), "-B", str(self.build_directory), "flash"]
        )
