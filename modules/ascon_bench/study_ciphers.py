"""The table of Radhakrishnan et al. 2024: AES, SPECK and Ascon by time and by size."""

from . import load

if False:
    from .bench import Bench
    from .records import Record, Subject

_CIPHERS = ("Ascon-AEAD128", "Ascon-128", "AES-128-CBC") + tuple(
    "SPECK-128/%d-CBC" % bits for bits in (128, 192, 256)
)


def run(bench: "Bench") -> None:
    emit = bench.emit
    rates = ("kB/s", "cycles/block") if bench.unit == "us" else ("B/kinstr", "instr/block")
    title = "Times (%s) for 16 bytes, rates for 1024" % bench.unit
    times = "encrypt", "decrypt", "key set-up"
    emit(("table", title, False, "cipher") + times + rates + ("code", "RAM"))
    for subject in bench.subjects(_CIPHERS):
        emit(("row", "%s, %s" % subject[:2]) + _times(bench, subject) + _sizes(bench, subject))
    for note in (
        "A block is 16 bytes. Only Ascon makes a tag, and its set-up is part of every call.",
        "code: bytes to encrypt and decrypt, from a build for this CPU, not read from the board.",
        "RAM: heap for a key schedule or an Encryptor, without the C stack.",
        "Radhakrishnan et al. (Sensors 24, 4008) used 8-bit boards, so no figure carries over.",
    ):
        emit(("note", note))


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
