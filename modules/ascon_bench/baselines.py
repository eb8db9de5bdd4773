"""The suite of the ciphers in native/baselines."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Call, Iterator, Skip, Subject

AES = "AES-128-CBC"

# The sizes of key and schedule, and the published plaintext and ciphertext under the key
# 00 01 02 ...: from FIPS 197, C.1, and from the paper that defines SIMON and SPECK.
CIPHERS = (
    (AES, 16, 176, bytes(range(0, 256, 17)), b"i\xc4\xe0\xd8j{\x040\xd8\xcd\xb7\x80p\xb4\xc5Z"),
    ("SPECK-128/128-CBC", 16, 256, b" made it equival", b"\x18\rW\\\xdf\xfe`xe2xyQ\x98]\xa6"),
    (
        "SPECK-128/192-CBC",
        24,
        264,
        b"ent to Chief Har",
        b"\x86\x18<\xe0]\x18\xbc\xf9fU\x13\x13:\xcf\xe4\x1b",
    ),
    (
        "SPECK-128/256-CBC",
        32,
        272,
        b"pooner. In those",
        b"C\x8f\x18\x9c\x8d\xb4\xeeN>\xf5\xc0\x05\x04\x01\tA",
    ),
)


def subjects(skip: "Skip") -> "Iterator[Subject]":
    missing = why_missing()
    for name, _, _, plaintext, ciphertext in CIPHERS:
        if missing:
            skip(name, missing)
            continue
        for operation, given, expected in (
            ("encrypt_into", plaintext, ciphertext),
            ("decrypt_into", ciphertext, plaintext),
        ):
            function, out, schedule, iv, _ = prepare(name, operation, 16)
            function(out, schedule, iv, bytearray(given))
            if out != expected:
                raise RuntimeError(name + " gives a wrong answer")
        operations = "encrypt_key", "encrypt_into", "decrypt_key", "decrypt_into"
        yield name, "baseline C", operations, prepare


def why_missing() -> "str | None":
    try:
        __import__("ascon_baselines")
        return None
    except (ImportError, ValueError):
        return "ascon_baselines is not installed"
    except MemoryError:
        return "ascon_baselines does not fit in the heap"


def prepare(name: str, operation: str, size: int) -> "Call":
    import ascon_baselines

    _, key_size, schedule_size, _, _ = [row for row in CIPHERS if row[0] == name][0]
    if operation == "context":
        return bytearray, schedule_size
    expand = getattr(ascon_baselines, operation[:7] + "_key")
    schedule, key = bytearray(schedule_size), bytearray(range(key_size))
    if operation.endswith("_key"):
        return expand, schedule, key
    expand(schedule, key)
    function = getattr(ascon_baselines, operation)
    return function, bytearray(size), schedule, bytearray(16), bytearray(size)
