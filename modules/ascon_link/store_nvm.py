"""The record at the start of CircuitPython's nvm, since code cannot write to the USB drive."""

import microcontroller

from .record import SIZE


class NvmStore:
    def __init__(self) -> None:
        if microcontroller.nvm is None:
            raise OSError("this board has no nvm to hold the record")
        self.identity = bytes(microcontroller.cpu.uid)

    def read(self) -> bytes:
        record = bytes(microcontroller.nvm[:SIZE])
        return b"" if record in (b"\xff" * SIZE, bytes(SIZE)) else record

    def write(self, record: bytes) -> None:
        # Every write erases all of nvm first, so a second slot would not survive a cut either.
        try:
            microcontroller.nvm[:SIZE] = record
        except RuntimeError:
            raise OSError("cannot write to nvm")

    def acquire(self, key_id: int, ceiling: int) -> None:
        pass

    def release(self, key_id: int, ceiling: int, counter: int, step: int) -> None:
        pass
