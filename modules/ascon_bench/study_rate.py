"""The table of Sarasa Laborda et al. 2025: how many short messages pass in 1, 5 and 10 s."""

if False:
    from .bench import Bench
    from .records import Any, Call

_CIPHERS = "Ascon-AEAD128", "Ascon-128", "Ascon-128a", "Ascon-80pq", "AES-128-CBC"
_WINDOWS = 1, 5, 10  # in millions of the run's unit
_SIZE = 16


def run(bench: "Bench") -> None:
    emit = bench.emit
    window, cost = ("s", "cycles") if bench.unit == "us" else ("M instr", "instr")
    columns = tuple("%d %s" % (length, window) for length in _WINDOWS)
    title = "Operations on 16 bytes"
    emit(("table", title, False, "cipher", "direction") + columns + (cost + "/op",))
    for name, source, _, prepare in bench.subjects(_CIPHERS):
        header = (bytes(_SIZE),) if source == "ascon" else ()
        for direction in ("encrypt", "decrypt"):
            any_prepare: Any = prepare  # only Ascon's takes associated data
            counts = _count(bench, any_prepare(name, direction + "_into", _SIZE, *header))
            cycles = 1000000 * _WINDOWS[-1] * bench.mhz / bench.scale / counts[-1] or None
            emit(("row", "%s, %s" % (name, source), direction) + counts + (cycles,))


def _count(bench: "Bench", call: "Call") -> "tuple[int, ...]":
    """The calls that are done by the end of each window, the loop's own time not counted."""
    meter = bench.meter
    each = meter.latency(call, False)[0]
    # Long enough for a coarse clock, and far shorter than any clock's period.
    batch = int(10 * meter.batch / each) + 1
    done, spent, counts = 0, 0.0, []
    for length in _WINDOWS:
        end = 1000000 * length / bench.scale
        while spent < end:
            spent += meter.time(call, batch)
            done += batch
        counts.append(int(done * (end / spent)))
    return tuple(counts)
