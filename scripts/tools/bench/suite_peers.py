"""A suite of the Ascon packages on PyPI. It is copied into ascon_bench for `make bench` only."""

import ascon

if False:
    from ascon_bench.records import Any, Call, Iterator, Skip, Subject

_KEY, _NONCE = bytes(range(16)), bytes(range(16, 32))


def subjects(skip: "Skip") -> "Iterator[Subject]":
    """Each peer must first agree with our module, which has passed its known answers."""
    try:
        peer = "Ascon-AEAD128", "pycryptodome", ("encrypt", "decrypt"), _pycryptodome()
    except ImportError:
        # Ascon-128a is the fastest variant of this pure Python package.
        peer = "Ascon-128a", "PyPI ascon", ("encrypt", "decrypt"), _pypi_ascon
    function, *arguments = peer[3](peer[0], "encrypt", 32)
    sealed = function(*arguments)
    if isinstance(sealed, tuple):
        sealed = b"".join(sealed)
    if sealed != ascon.encrypt(_KEY, _NONCE, b"", bytes(32), peer[0]):
        raise RuntimeError(peer[1] + " gives a wrong answer")
    yield peer


def _pycryptodome() -> "Any":
    from Crypto.Cipher.Ascon import new

    def encrypt(key: bytes, nonce: bytes, plaintext: bytes) -> "tuple[bytes, bytes]":
        return new(key, nonce=nonce).encrypt_and_digest(plaintext)

    def decrypt(key: bytes, nonce: bytes, ciphertext: bytes, tag: bytes) -> bytes:
        return new(key, nonce=nonce).decrypt_and_verify(ciphertext, tag)

    def prepare(name: str, operation: str, size: int) -> "Call":
        if operation == "encrypt":
            return encrypt, _KEY, _NONCE, bytes(size)
        return (decrypt, _KEY, _NONCE) + encrypt(_KEY, _NONCE, bytes(size))

    return prepare


def _pypi_ascon(name: str, operation: str, size: int) -> "Call":
    function = getattr(__import__("pypi_ascon"), "ascon_" + operation)
    data = bytes(size)
    if operation == "decrypt":
        data = ascon.encrypt(_KEY, _NONCE, b"", data, name)
    return function, _KEY, _NONCE, b"", data, name
