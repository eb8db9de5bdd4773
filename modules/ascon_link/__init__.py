"""Sealed sensor frames whose nonces never repeat, for MicroPython, CircuitPython and CPython."""

# First, and by name: PyPI's `ascon` has no InvalidTag, and its decrypt returns None for a forgery.
from ascon import InvalidTag as InvalidTag

from .frame import BadFrame as BadFrame
from .frame import peek as peek
from .record import NotProvisioned as NotProvisioned
from .record import RecordInUse as RecordInUse
from .sender import Sender as Sender

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .receiver import BelowWindow as BelowWindow
    from .receiver import Receiver as Receiver
    from .receiver import Replay as Replay
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that a node spends no heap on the receiving side.
        if name not in ("Receiver", "Replay", "BelowWindow"):
            raise AttributeError(name)
        from .receiver import BelowWindow, Receiver, Replay

        return {"Receiver": Receiver, "Replay": Replay, "BelowWindow": BelowWindow}[name]
