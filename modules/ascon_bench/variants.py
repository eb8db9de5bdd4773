"""The suite of Ascon's own variants. answers.py has checked them."""

import ascon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Call, Iterator, Skip, Subject

_CIPHERS = ("Ascon-AEAD128", "Ascon-128", "Ascon-128a", "Ascon-80pq")
_HASHES = ("Ascon-Hash256", "Ascon-Hash", "Ascon-Hasha")
_XOFS = ("Ascon-XOF128", "Ascon-CXOF128", "Ascon-Xof", "Ascon-Xofa")


def subjects(skip: "Skip") -> "Iterator[Subject]":
    streams = hasattr(ascon, "Xof")
    if not streams:
        skip("update and readinto", "not in this build")
    for name in _CIPHERS + _HASHES + _XOFS:
        if name not in ascon.variants:
            skip(name, "not in this build")
        elif name in _CIPHERS:
            yield name, "ascon", ("encrypt", "encrypt_into", "decrypt", "decrypt_into"), cipher
        else:
            count = 1 if not streams else 2 if name in _HASHES else 3
            yield name, "ascon", ("hash", "update", "readinto")[:count], _sponge


def cipher(name: str, operation: str, size: int, header: "bytes | None" = None) -> "Call":
    # The default goes unnamed, as in a user's code; the others pay for looking up their names.
    variant = () if name == "Ascon-AEAD128" else (name,)
    context = bytes(20 if name == "Ascon-80pq" else 16), bytes(16), header
    if operation == "context":
        return (getattr(ascon, "Encryptor", None),) + context + variant
    decrypts = operation.startswith("decrypt")
    data = bytearray(size + 16 * decrypts)
    if decrypts:
        ascon.encrypt_into(data, context[0], context[1], header, memoryview(data)[:size], name)
    out = (bytearray(size + 16),) if operation.endswith("_into") else ()
    return (getattr(ascon, operation),) + out + context + (data,) + variant


def _sponge(name: str, operation: str, size: int) -> "Call":
    data = bytearray(size)
    if operation == "hash":
        return (ascon.hash, data) if name == "Ascon-Hash256" else (ascon.hash, data, name)
    return getattr((ascon.Hash if name in _HASHES else ascon.Xof)(b"", name), operation), data
