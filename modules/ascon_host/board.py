"""One connection to a board, through mpremote's transport, on which nothing waits for ever."""

import ast
import base64
import contextlib
import io
import re
import struct
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ascon_host.errors import CommandError
from ascon_host.facts import QUERY, Facts
from ascon_host.ports import DEFAULT_TIMEOUT, resolve_port, wait_out_restart, why_not_opened

# What only a restarted board prints: the REPL, an ESP32's boot ROM, or our own sensor.
_RESTARTED = re.compile(rb">>> |MicroPython v\S+ on \d|ESP-ROM:|rst:0x|ascon:a1[0-9a-f]{56}")
_RESET = "import time, machine; time.sleep_ms(100); machine.reset()"
_RESET_TIMEOUT = 5.0
_GARBLED = "gave a garbled answer: is something on it still printing?"
_CHUNK_SIZE = 384  # of a file; a SAMD21 must find room for it a few times over


class BoardError(CommandError):
    """The board is missing, busy, hung, or has restarted."""


class RemoteError(CommandError):
    """Code on the board raised. `exception` is the traceback's last line."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback
        self.exception = traceback.strip().rpartition("\n")[2]
        super().__init__(f"the board raised {self.exception}")


class Board:
    """`with Board(port) as board:` stops the board's program, and resets the board at the end.

    Globals on the board last from one call to the next, until `soft_reset`. Code travels only over
    the port, never through a command line or a file, so it may hold a key.
    """

    def __init__(self, port: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.port = resolve_port(port)
        self.timeout = timeout
        self._transport: Any = None
        self._idle = False  # at the raw REPL's prompt

    def __enter__(self) -> "Board":
        from mpremote.transport import TransportError
        from mpremote.transport_serial import SerialTransport

        try:
            self._transport = SerialTransport(self.port)
        except TransportError:
            raise BoardError(why_not_opened(self.port)) from None
        except ValueError as error:
            raise BoardError(f"cannot open {self.port}: {error}") from None
        try:
            self._stop_program()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        restarting = False
        try:
            # A board that has hung or gone cannot be reset, and the first error says more.
            with contextlib.suppress(CommandError):
                restarting = self._reset()
        finally:
            with contextlib.suppress(OSError):
                self._transport.close()
            self._transport.serial.close()
        if restarting:
            wait_out_restart(self.port)

    # Running code

    def exec(self, source: str, timeout: float | None = None) -> str:
        """Run `source` and return what it printed. `timeout` limits the whole run."""
        lines: list[str] = []
        timeout = max(timeout or 0, self.timeout)
        self.run(source, lines.append, timeout, limit=timeout)
        return "".join(line + "\n" for line in lines)

    def eval(self, expression: str, timeout: float | None = None) -> Any:
        """The value of an expression whose repr is a Python literal."""
        return self._literal(self.exec(f"print(repr({expression}))", timeout))

    def run(
        self,
        script: Path | str,
        on_line: Callable[[str], object],
        timeout: float | None = None,
        limit: float = 3600,
    ) -> None:
        """Run a file or source text, and pass on each line as it is printed.

        `timeout` limits a silence, and `limit` the whole run.
        """
        source = script.read_bytes() if isinstance(script, Path) else script.encode()
        if not self._idle:
            self._interrupt(self.timeout)
        self._idle = False
        with self._talking("stopped answering"):
            self._transport.exec_raw_no_follow(source)
        silence, deadline = max(timeout or 0, self.timeout), time.monotonic() + limit
        for line in self._lines(silence, deadline):
            on_line(line)
        traceback = "\n".join(self._lines(self.timeout, deadline + self.timeout))
        self._idle = True
        if traceback:
            raise RemoteError(traceback)

    def soft_reset(self) -> None:
        """Empty the board's heap and forget its imports. Its program does not start."""
        self._interrupt(self.timeout, soft_reset=True)

    @cached_property
    def facts(self) -> Facts:
        return Facts(*self._literal(self.exec(QUERY)))

    # Files

    def size(self, path: str) -> int | None:
        """The size of a file, or None if nothing has that path."""
        printed = self.exec(
            f"import os\ntry:\n print(os.stat({path!r})[6])\nexcept OSError:\n print(None)"
        )
        size: int | None = self._literal(printed)
        return size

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
            raise self._error(_GARBLED) from None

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

    # The line itself

    def _stop_program(self) -> None:
        try:
            self._interrupt(self.timeout / 2)
        except BoardError:
            # Opening the port restarts many an ESP32, which then misses the first Ctrl-C.
            self._interrupt(self.timeout / 2)
        with contextlib.suppress(RemoteError):  # the stopped program may have filled the heap
            if self.facts.is_circuitpython:
                return  # it has just emptied its heap, and its soft reset leaves the raw REPL
        self.soft_reset()

    def _interrupt(self, timeout: float, soft_reset: bool = False) -> None:
        self._idle = False
        with self._talking("does not answer: is it running MicroPython? Try its reset button"):
            self._set_timeout(timeout)
            self._transport.enter_raw_repl(soft_reset=soft_reset, timeout_overall=timeout)
            self._set_timeout(self.timeout)
        self._idle = True

    def _reset(self) -> bool:
        if not self._transport.in_raw_repl:
            return False
        if not self._idle:
            self._interrupt(min(self.timeout, _RESET_TIMEOUT))
        with self._talking("stopped answering"):
            if "facts" in vars(self) and self.facts.is_circuitpython:
                self._transport.exit_raw_repl()
                self._transport.serial.write(b"\x04")  # reloads code.py
            else:
                self._transport.exec_raw_no_follow(_RESET)
        return True

    def _set_timeout(self, timeout: float) -> None:
        """mpremote opens the port with none, and then blocks on a board that has hung."""
        self._transport.serial.timeout = timeout
        if not self.port.startswith("rfc2217:"):  # which refuses this setting
            self._transport.serial.write_timeout = timeout

    def _lines(self, silence: float, deadline: float) -> Iterator[str]:
        """The lines up to the Ctrl-D with which the raw REPL ends its output or its traceback."""
        line, heard = b"", time.monotonic()
        while True:
            with self._port_errors():
                byte = self._transport.serial.read(1)
            now = time.monotonic()
            if byte:
                heard = now
            elif now - heard >= silence:
                raise self._error(f"hangs: it has been silent for {silence:g} s")
            if byte in (b"\n", b"\x04"):
                if _RESTARTED.match(line):
                    raise self._error("restarted midway")
                if line or byte == b"\n":
                    yield line.decode(errors="replace").rstrip("\r")
                if byte == b"\x04":
                    return
                line = b""
            elif (line := line + byte) == b">>> ":
                raise self._error("restarted midway")
            if now > deadline:
                raise self._error("did not finish in time: it may have restarted")

    def _literal(self, printed: str) -> Any:
        try:
            return ast.literal_eval(printed.strip())
        except (SyntaxError, ValueError):
            raise self._error(_GARBLED) from None

    @contextlib.contextmanager
    def _talking(self, failure: str) -> Iterator[None]:
        from mpremote.transport import TransportError

        try:
            # mpremote prints whatever it received before it raises.
            with self._port_errors(), contextlib.redirect_stdout(io.StringIO()):
                yield
        except (TransportError, struct.error):
            raise self._error(failure) from None

    @contextlib.contextmanager
    def _port_errors(self) -> Iterator[None]:
        from serial import SerialTimeoutException

        try:
            yield
        except SerialTimeoutException:
            raise self._error("hangs: it has stopped reading") from None
        except OSError:
            raise self._error("went away midway: it restarted or was unplugged") from None

    def _error(self, what: str) -> BoardError:
        return BoardError(f"the board at {self.port} {what}")


def _cause(error: RemoteError) -> str:
    causes = {"28": "its filesystem is full", "19": "it has no filesystem", "30": "it is read-only"}
    number = re.match(r"OSError: (?:\[Errno )?(\d+)", error.exception)
    return causes.get(number[1], error.exception) if number else error.exception
