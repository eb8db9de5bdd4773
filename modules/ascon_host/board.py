"""A board's files, over a connection to it."""

import base64
import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from ascon_host.connection import Connection
from ascon_host.connection import RemoteError as RemoteError
from ascon_host.errors import CommandError

_CHUNK_SIZE = 384  # of a file; a SAMD21 must find room for it a few times over


class Storage(NamedTuple):
    block_size: int
    blocks: int
    free_blocks: int


class Board(Connection):
    """`with Board(port) as board:` runs code on a board, and reads and writes its files."""

    def size(self, path: str) -> int | None:
        """The size of a file, or None if nothing has that path."""
        printed = self.exec(
            f"import os\ntry:\n print(os.stat({path!r})[6])\nexcept OSError:\n print(None)"
        )
        size: int | None = self._literal(printed)
        return size

    def storage(self, path: str) -> Storage | None:
        """The filesystem that holds `path`, or None if it does not say."""
        try:
            return Storage(*self.eval(f"__import__('os').statvfs({path!r})[1:4]"))
        except RemoteError:
            return None

    def read(self, path: str) -> bytes | None:
        """A file's contents, or None if there is no such file."""
        if self.size(path) is None:
            return None
        printed = self.exec(
            f"from binascii import b2a_base64\nwith open({path!r}, 'rb') as _f:\n"
            f" while _b := _f.read({_CHUNK_SIZE}):\n  print(b2a_base64(_b))",
            timeout=3 * self.timeout,
        )
        try:
            return b"".join(base64.b64decode(self._literal(line)) for line in printed.splitlines())
        except (TypeError, ValueError):
            raise self._garbled() from None

    def put(self, source: Path | bytes, path: str) -> bool:
        """Write a file and its folders, unless it is there already; say whether it was written.

        The file is read back before it takes its name, so a cut leaves the old one or the new.
        """
        data = source.read_bytes() if isinstance(source, Path) else source
        if self.size(path) == len(data) and self.read(path) == data:
            return False
        partial = path + ".part"
        try:
            self._write(partial, data)
            if self.read(partial) != data:
                raise CommandError(f"{path} was damaged on its way to the board: try again")
            self.exec(f"import os\nos.rename({partial!r}, {path!r})")
        except RemoteError as error:
            with contextlib.suppress(RemoteError):
                self.exec("_f.close()")
            self.remove(partial)
            raise CommandError(f"cannot write {path} on the board: {_cause(error)}") from None
        return True

    def remove(self, path: str) -> None:
        """Remove a file if it is there."""
        if self.size(path) is not None:
            self.exec(f"import os\nos.remove({path!r})")

    def _write(self, path: str, data: bytes) -> None:
        folders = [path[: slash.start()] for slash in re.finditer("(?<=.)/", path)]
        self.exec(
            f"import os\nfor _f in {folders!r}:\n try:\n  os.mkdir(_f)\n except OSError:\n  pass\n"
            f"from binascii import a2b_base64\n_f = open({path!r}, 'wb')"
        )
        for start in range(0, len(data), _CHUNK_SIZE):
            chunk = base64.b64encode(data[start : start + _CHUNK_SIZE])
            self.exec(f"_f.write(a2b_base64({chunk!r}))")
        self.exec("_f.close()")


def _cause(error: RemoteError) -> str:
    causes = {"28": "its filesystem is full", "19": "it has no filesystem", "30": "it is read-only"}
    number = re.match(r"OSError: (?:\[Errno )?(\d+)", error.exception)
    return causes.get(number[1], error.exception) if number else error.exception
