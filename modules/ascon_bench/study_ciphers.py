"""The table of Radhakrishnan et al. 2024: AES, SPECK and Ascon by time and by size."""

from . import load

if False:
    from .bench import Bench
    from .records import Record, Subject

_CIPHERS = (
    "Ascon-AEAD128",
    "Ascon-128",
    "AES-128-CBC",
    "SPECK-128/128-CBC",
    "SPECK-128/192-CBC",
    "SPECK-128/256-CBC",
)


def run(bench: "Bench") -> None:
    emit = bench.emit
    rates = ("kB/s", "cycles/block") if bench.unit == "us" else ("B/kinstr", "instr/block")
    title = "Times (%s) for 16 bytes, rates for 1024" % bench.unit
    times = "encrypt", "decrypt", "key set-up"
    emit(("table", title, False, "cipher") + times + rates + ("code", "RAM"))
    for subject in bench.subjects(_CIPHERS):
        emit(("row", "%s, %s" % subject[:2]) + _times(bench, subject) + _sizes(bench, subject))


def _times(bench: "Bench", subject: "Subject") -> "Record":
    bulk = bench.measure(subject, "encrypt_into", 1024, False)
    return (
        bench.measure(subject, "encrypt_into", 16, False),
        bench.measure(subject, "decrypt_into", 16, False),
        bench.measure(subject, "encrypt_key", 0, False) if "encrypt_key" in subject[2] else None,
        bulk and 1024000 / bulk,
        bulk and bulk / 64 * bench.mhz / bench.scale or None,
    )


def _sizes(bench: "Bench", subject: "Subject") -> "Record":
    name, source, _, prepare = subject
    context = prepare(name, "context", 0)
    code = (
        load("code_sizes").look_up(name, bench.build) if source in ("ascon", "baseline C") else None
    )
    return code, context[0] and bench.meter.allocated(context)
