"""Waiting for a newly deployed board's first reading."""

import time
from collections.abc import Callable

from ascon_host.gateway.database import Database, Reading
from ascon_host.gateway.inbox import Inbox
from ascon_host.gateway.intake import store
from ascon_host.gateway.serial_source import SerialSource


def wait_for_reading(
    database: Database,
    port: str,
    key_id: int,
    *,
    after: int,
    timeout: float,
    overhear: Callable[[bytes], None] | None = None,
) -> Reading | None:
    """The key's first reading with an id above `after`, or None if none comes in time.

    A gateway may be running on the same file, and on the same port: whichever of the two reads
    the frame stores it, and both find it there. `overhear` gets all the bytes read here.
    """
    deadline = time.monotonic() + timeout
    inbox = Inbox()
    source = SerialSource(inbox, port, keep_lock=True, report=lambda _: None, overhear=overhear)
    found = None
    with source.running():
        while found is None and time.monotonic() < deadline:
            store(database, inbox.take())
            for reading in database.readings(after=after):
                after = reading.id
                if found is None and reading.key_id == key_id:
                    found = reading
    store(database, inbox.take(timeout=0))
    return found
