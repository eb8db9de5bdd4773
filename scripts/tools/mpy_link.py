"""MicroPython's mpy_ld.py, mended in memory: mpy_link.py PATH/TO/mpy_ld.py [its arguments].

Unmended, it links an Xtensa module of several files without complaint, and the module crashes.
"""

import importlib
import sys
from pathlib import Path
from typing import Any, BinaryIO

from elftools.elf.elffile import ELFFile


def mend(mpy_ld: Any) -> None:
    load_object_file, build_got_xtensa = mpy_ld.load_object_file, mpy_ld.build_got_xtensa

    def load_unless_empty(env: Any, stream: BinaryIO, name: str) -> None:
        # Another CPU's assembly can leave an object without even a symbol table.
        if ELFFile(stream).has_section(".symtab"):
            load_object_file(env, stream, name)

    def build_right_got(env: Any) -> None:
        # Entries are merged by name, so `.rodata+8` would be one address for all the objects.
        for section in env.sections:
            section.name += "." + section.filename
        build_got_xtensa(env)
        # The offset in `symbol+8` goes into an entry's name but not into its address.
        for name, entry in env.got_entries.items():
            symbol, _, offset = name.partition("+")
            if offset and symbol != "mp_fun_table" and not symbol.startswith("."):
                entry.link_addr = int(offset, 16)

    mpy_ld.load_object_file, mpy_ld.build_got_xtensa = load_unless_empty, build_right_got


def main() -> None:
    sys.path.insert(0, str(Path(sys.argv.pop(1)).parent))
    mpy_ld = importlib.import_module("mpy_ld")
    mend(mpy_ld)
    mpy_ld.main()


if __name__ == "__main__":
    main()
