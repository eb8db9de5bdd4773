"""Giving a node its key. `ascon deploy` calls this; a node's own code never should."""

from .record import find_store, save
from .sender import MAX_NUMBER


def provision(key_id: int, key: bytes, path: "str | None" = None) -> None:
    """Store a key that no node has ever had, with its counter at zero."""
    if not 0 < key_id <= MAX_NUMBER:
        raise ValueError("key_id must be 1 to 2**30 - 1")
    if not isinstance(key, bytes) or len(key) != 16:
        raise ValueError("key must be 16 bytes")
    store = find_store(path)
    # Read raw, so that a damaged or cloned record is not repaired into repeating its nonces.
    old = store.read()
    if old[12:28] == key or old[4:8] == key_id.to_bytes(4, "little"):
        raise ValueError("this key or its id was stored before: make a new one")
    save(store, key_id, 0, key)
