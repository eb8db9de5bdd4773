"""The record as a file on a MicroPython board."""

import os
import sys

_ENOENT = 2  # some SAMD21 builds have no errno module


def board_id() -> bytes:
    """Return the chip's unique id, which is empty on a port that has none."""
    try:
        from machine import unique_id
    except ImportError:
        return b""
    return bytes(unique_id())


def read_file(path: str) -> bytes:
    """Return the start of a file, which is empty if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read(64)
    except OSError as error:
        if error.args[0] != _ENOENT:
            raise
        return b""


class FileStore:
    def __init__(self) -> None:
        # Absolute, since `mpremote mount` and the user's code change the directory.
        self.path = ("/flash" if "/flash" in sys.path else "") + "/ascon_link.key"
        self.identity = board_id()

    def read(self) -> bytes:
        return read_file(self.path)

    def write(self, record: bytes) -> None:
        # Writing in place would lose the record to a Ctrl-C, even on littlefs.
        with open(self.path + ".new", "wb") as file:
            file.write(record)
        os.rename(self.path + ".new", self.path)

    def acquire(self, key_id: int, ceiling: int) -> None:
        pass

    def release(self, key_id: int, ceiling: int, counter: int, step: int) -> None:
        pass
