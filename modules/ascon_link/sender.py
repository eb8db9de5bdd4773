"""The sending side.

One invariant keeps nonces unique: a counter comes only out of an iterator over a range whose end
is already stored as the ceiling, and every new range starts at or above the stored ceiling.
"""

import os
from struct import pack

from ascon import encrypt

from .record import NotProvisioned, RecordInUse, find_store, load, save

VERSION = 0xA1  # of the frame
MAX_NUMBER = 0x3FFFFFFF  # of key ids and counters: the largest small integer on a board
FIRST_STEP = 16
MAX_STEP = 4096

open_senders: "dict[int, Sender]" = {}  # by key id
_len = len  # looking up a builtin costs `seal` 200 instructions more than a global


def _draw_salt() -> int:
    try:
        return int.from_bytes(os.urandom(4), "little")
    except (AttributeError, NotImplementedError):
        return 0  # no random source: the counter alone keeps nonces unique


class Sender:
    """Seals payloads under this board's key. Raises NotProvisioned or RecordInUse."""

    def __init__(self, path: "str | None" = None) -> None:
        self._store = find_store(path)
        key_id, self._ceiling, self._key = load(self._store)
        if key_id in open_senders:
            raise RecordInUse("another Sender has this record open")
        self.key_id = key_id
        self._salt = _draw_salt()
        self._closed = self._writing = False
        resumed = self._store.acquire(key_id, self._ceiling)
        first, self._step = resumed or (self._ceiling, FIRST_STEP)
        self._counters = iter(range(first, self._ceiling))
        open_senders[key_id] = self

    def seal(self, payload: "bytes | str") -> bytes:
        """Return the payload's frame. Raises OSError if a ceiling is due and cannot be stored."""
        # Keep the locals few: past 11 words of state, MicroPython puts a call on the heap.
        # Taking a counter is one instruction, so a timer callback cannot get the same one.
        for counter in self._counters:  # noqa: B007
            break
        else:
            counter = self._reserve()
        header = pack("<BIII", VERSION, self.key_id, counter, self._salt)
        sealed = encrypt(self._key, header + b"\0\0\0", None, payload)
        # Measured here, since len() of a str or an array is not its size in bytes.
        if _len(sealed) > 1040:
            raise ValueError("payload must be at most 1024 bytes")
        return header + sealed

    def close(self) -> None:
        """Give up the record. On ESP32, call this just before deep sleep to save a flash write."""
        unused, self._counters = self._counters, iter(())
        if self._closed:
            return
        self._closed = True
        open_senders.pop(self.key_id, None)
        first_unused = self._ceiling
        for first_unused in unused:  # noqa: B007
            break
        self._store.release(self.key_id, self._ceiling, first_unused, self._step)

    def __enter__(self) -> "Sender":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reserve(self) -> int:
        """Store a higher ceiling, and only then return the first of the counters under it."""
        interrupting = self._writing
        try:
            self._writing = True
            # Two writes that overlap could leave the lower ceiling stored.
            if interrupting:
                raise RecordInUse("another call is storing the ceiling")
            if self._closed:
                raise ValueError("the Sender is closed")
            # The store can be ahead of us after an interrupted write, and behind after a restore.
            key_id, stored, key = load(self._store)
            if key_id != self.key_id:
                raise RecordInUse("the record has a new key: open a new Sender")
            first = max(stored, self._ceiling)
            if first >= MAX_NUMBER:
                raise NotProvisioned("the key's counters are used up")
            ceiling = first + min(self._step, MAX_NUMBER - first)
            save(self._store, key_id, ceiling, key)
            # Together, since `close` must not pair these counters with another ceiling.
            self._ceiling, self._counters = ceiling, iter(range(first + 1, ceiling))
            self._step = min(self._step * 4, MAX_STEP)
            return first
        finally:
            self._writing &= interrupting  # no `if`: MicroPython raises Ctrl-C at branches
