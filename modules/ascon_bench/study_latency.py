"""The table of Rabbani 2026: the time to encrypt a short message, and the free heap."""

import gc

if False:
    from .bench import Bench

_SIZES = 16, 32, 64


def run(bench: "Bench") -> None:
    emit = bench.emit
    columns = ("cipher",) + tuple("%d bytes" % size for size in _SIZES)
    emit(("table", "Time to encrypt (%s)" % bench.unit, False) + columns + ("free heap",))
    for subject in bench.subjects(("Ascon-AEAD128", "Ascon-128", "AES-128-CBC")):
        times = tuple(bench.measure(subject, "encrypt_into", size, False) for size in _SIZES)
        gc.collect()
        free = gc.mem_free() if hasattr(gc, "mem_free") else None
        emit(("row", "%s, %s" % subject[:2]) + times + (free,))
    emit(("note", "Each is one call from Python. AES has its key ready and makes no tag."))
    emit(("table", "time to encrypt (us) on an ESP32 at 240 MHz, Rabbani 2026", True) + columns)
    emit(("row", "Ascon-128", 15, 12, 23))
    emit(("row", "AES-128-CBC", 58, 12, 15))
