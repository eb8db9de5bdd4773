"""One connection to a board, through mpremote's transport, on which nothing waits for ever."""

import ast
import contextlib
import io
import re
import struct
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ascon_host.errors import CommandError
from ascon_host.facts import QUERY, Facts
from ascon_host.ports import DEFAULT_TIMEOUT, resolve_port, wait_out_restart, why_not_opened

# What only a restarted board prints: the REPL, an ESP32's boot ROM, or our own sensor.
_RESTARTED = re.compile(rb">>> |MicroPython v\S+ on \d|ESP-ROM:|rst:0x|ascon:a1[0-9a-f]{56}")
_RESET = "import time, machine; time.sleep_ms(100); machine.reset()"
_RESET_TIMEOUT = 5.0
_Self = TypeVar("_Self", bound="Connection")


class BoardError(CommandError):
    """The board is missing, busy, hung, or has restarted."""


class RemoteError(CommandError):
    """Code on the board raised. `exception` is the traceback's last line."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback
        self.exception = traceback.strip().rpartition("\n")[2]
        super().__init__(f"the board raised {self.exception}")


class Connection:
    """Entering it stops the board's program, and leaving it resets the board.

    Globals on the board last from one call to the next, until `soft_reset`. Code travels only over
    the port, never through a command line or a file, so it may hold a key.
    """

    def __init__(self, port: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.port = resolve_port(port)
        self.timeout = timeout
        self._transport: Any = None
        self._idle = False  # at the raw REPL's prompt

    def __enter__(self: _Self) -> _Self:
        from mpremote.transport import TransportError
        from mpremote.transport_serial import SerialTransport

        try:
            self._transport = SerialTransport(self.port)
        except TransportError:
            raise BoardError(why_not_opened(self.port)) from None
        except ValueError as error:
            raise BoardError(f"cannot open {self.port}: {error}") from None
        except KeyError:  # from pyserial, as it words its own complaint
            raise BoardError(f"cannot open {self.port}: it has an unknown option") from None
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
        """Empty the board's heap and forget its imports. Its program does not start.

        CircuitPython is left as it is, since its soft reset leaves the raw REPL.
        """
        if not self.facts.is_circuitpython:
            self._interrupt(self.timeout, soft_reset=True)

    @cached_property
    def facts(self) -> Facts:
        return Facts(*self._literal(self.exec(QUERY)))

    # The line itself

    def _stop_program(self) -> None:
        try:
            self._interrupt(self.timeout / 2)
        except BoardError:
            # Opening the port restarts many an ESP32, which then misses the first Ctrl-C.
            self._interrupt(self.timeout / 2)
        with contextlib.suppress(RemoteError):  # the stopped program may have filled the heap
            if self.facts.is_circuitpython:
                return  # it has just emptied its heap
        self._interrupt(self.timeout, soft_reset=True)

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
            raise self._garbled() from None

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

    def _garbled(self) -> BoardError:
        return self._error("gave a garbled answer: is something on it still printing?")

    def _error(self, what: str) -> BoardError:
        return BoardError(f"the board at {self.port} {what}")
