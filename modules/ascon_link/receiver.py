"""The receiving side: authenticate, and only then check and move the replay window."""

from ascon import decrypt

from .frame import HEADER_SIZE, MAX_NUMBER, peek
from .frame import BadFrame as BadFrame

WINDOW = 64
_FULL = (1 << WINDOW) - 1


class Replay(ValueError):
    """The frame is authentic, but was accepted before or is too old to tell."""


class BelowWindow(Replay):
    """The frame is authentic, but 64 or more counters behind the newest."""


class Receiver:
    """Opens the frames of one key, each at most once.

    The window is `highest`, the highest counter accepted or -1, and `seen`, in which bit n is set
    once counter `highest - n` was accepted. Store both before acting on a payload and pass them
    back after a restart: a fresh Receiver accepts every old frame again.
    """

    def __init__(self, key: bytes, highest: int = -1, seen: int = 0) -> None:
        if len(key) != 16:
            raise ValueError("key must be 16 bytes")
        if not (-1 <= highest <= MAX_NUMBER and 0 <= seen <= _FULL) or seen & 1 != (highest >= 0):
            raise ValueError("highest and seen must be a window that a Receiver had")
        self._key = key
        self.highest = highest
        self.seen = seen

    def open(self, frame: bytes) -> bytes:
        """Return the payload, or raise BadFrame, InvalidTag or Replay and change nothing."""
        counter = peek(frame)[1]
        nonce = bytes(frame[:HEADER_SIZE]) + b"\0\0\0"
        payload = decrypt(self._key, nonce, None, frame[HEADER_SIZE:])
        age = self.highest - counter
        if age < 0:
            kept = self.seen << -age & _FULL if -age < WINDOW else 0
            self.highest, self.seen = counter, kept | 1
        elif age >= WINDOW:
            raise BelowWindow("counter is below the window")
        elif self.seen >> age & 1:
            raise Replay("counter was accepted before")
        else:
            self.seen |= 1 << age
        return payload
