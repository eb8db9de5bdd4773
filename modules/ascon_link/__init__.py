"""Sealed sensor frames whose nonces never repeat, for MicroPython, CircuitPython and CPython."""

# First, and by name: PyPI's `ascon` has no InvalidTag, and its decrypt returns None for a forgery.
from ascon import InvalidTag as InvalidTag

from .record import NotProvisioned as NotProvisioned
from .record import RecordInUse as RecordInUse
from .sender import Sender as Sender

if False:  # for the type checker; written so, it leaves nothing in the bytecode
    from .frame import BadFrame as BadFrame
    from .frame import peek as peek
    from .receiver import BelowWindow as BelowWindow
    from .receiver import Receiver as Receiver
    from .receiver import Replay as Replay


def __getattr__(name: str) -> object:
    # The receiving side is loaded on first use, so that a node spends no heap on it.
    if name not in "BadFrame peek BelowWindow Receiver Replay".split():
        raise AttributeError(name)
    return getattr(__import__("ascon_link.receiver", None, None, (name,)), name)
