"""The record as a file on a computer, under CPython or MicroPython's unix port.

Unlike a board, a computer caches writes, runs other processes and has other folders to copy to.
"""

import os
import sys
from struct import pack

from ascon import xof

from .record import RecordInUse
from .sender import open_senders
from .store_file import board_id, read_file

if False:  # for the type checker; written so, it leaves nothing in the bytecode
    from socket import socket as Socket
    from typing import BinaryIO

if sys.implementation.name == "micropython":

    def _absolute(path: str) -> str:
        return path if path.startswith("/") else os.getcwd() + "/" + path

    def _replace(path: str, data: bytes) -> None:
        with open(path + ".new", "wb") as file:
            file.write(data)
            file.flush()  # fsync, on this port
        os.rename(path + ".new", path)
        with open(path[: path.rfind("/") + 1], "rb") as folder:
            folder.flush()

    def _lock(path: str) -> "BinaryIO | Socket":
        # This port has no flock. A name in Linux's abstract socket space also dies with its owner.
        import socket

        # With the folder's inode and device, since other roots share that space and reuse paths.
        place = repr((os.stat(path[: path.rfind("/")] + "/.")[1:3], path))
        lock = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        if sys.platform == "linux":
            try:
                lock.bind(pack("H", socket.AF_UNIX) + b"\0ascon_link" + xof(place, 16))
            except OSError:
                lock.close()
                raise
        return lock

else:

    def _close_inherited_senders() -> None:
        # A forked child has its parent's counters and salt. The lock stays with the parent.
        for sender in list(open_senders.values()):
            sender.close()

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_close_inherited_senders)

    def _absolute(path: str) -> str:
        return os.path.realpath(path)

    def _replace(path: str, data: bytes) -> None:
        with open(path + ".new", "wb", opener=lambda at, flags: os.open(at, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(path + ".new", path)
        if sys.platform != "win32":
            folder = os.open(os.path.dirname(path), os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _lock(path: str) -> "BinaryIO | Socket":
        lock = open(path + ".lock", "ab")
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            lock.close()
            raise
        return lock


class ComputerStore:
    def __init__(self, path: str) -> None:
        self.path = _absolute(path)
        self.identity = board_id() + read_file("/etc/machine-id") + self.path.encode()

    def read(self) -> bytes:
        return read_file(self.path)

    def write(self, record: bytes) -> None:
        _replace(self.path, record)

    def acquire(self, key_id: int, ceiling: int) -> None:
        try:
            self._held = _lock(self.path)
        except OSError as error:
            raise RecordInUse(f"cannot lock the record; is another sender running? ({error})")

    def release(self, key_id: int, ceiling: int, counter: int, step: int) -> None:
        self._held.close()
