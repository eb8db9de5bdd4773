"""The firmware's own SHA-256."""

import sys

if False:
    from .records import Any, Call, Iterator, Skip, Subject


def subjects(skip: "Skip") -> "Iterator[Subject]":
    sha256 = constructor()
    if not sha256:
        skip("SHA-256", "the firmware has no SHA-256")
        return
    if _digest(sha256, b"abc")[:8] != b"\xba\x78\x16\xbf\x8f\x01\xcf\xea":
        raise RuntimeError("SHA-256 gives a wrong answer")
    source = "hashlib (hardware)" if sys.platform == "esp32" else "hashlib"
    yield "SHA-256", source, ("hash", "update"), prepare


def constructor() -> "Any":
    try:
        import hashlib

        if hasattr(hashlib, "sha256"):
            return hashlib.sha256
        hashlib.new("sha256")  # CircuitPython has only this form, and may have only SHA-1
        return lambda data: hashlib.new("sha256", data)
    except (ImportError, AttributeError, ValueError):
        return None


def prepare(name: str, operation: str, size: int) -> "Call":
    if operation == "update":
        return constructor()(b"").update, bytearray(size)
    return _digest, constructor(), bytearray(size)


def _digest(sha256: "Any", data: bytes) -> "Any":
    return sha256(data).digest()
