"""The table of Rabbani 2026: the time to encrypt a short message, and the free heap."""

import gc

if False:
    from .bench import Bench


def run(bench: "Bench") -> None:
    emit = bench.emit
    columns = "cipher", "16 bytes", "32 bytes", "64 bytes", "free heap"
    emit(("table", "Time to encrypt (%s)" % bench.unit, False) + columns)
    for subject in bench.subjects(("Ascon-AEAD128", "Ascon-128", "AES-128-CBC")):
        times = tuple(bench.measure(subject, "encrypt_into", size, False) for size in (16, 32, 64))
        gc.collect()
        free = gc.mem_free() if hasattr(gc, "mem_free") else None
        emit(("row", "%s, %s" % subject[:2]) + times + (free,))
