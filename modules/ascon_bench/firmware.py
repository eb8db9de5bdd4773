"""The suite of what a firmware has anyway: AES, SHA-256, and the two together."""

import sys

from . import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Any, Call, Iterator, Skip, Subject

_CBC = 2
AES_HMAC = "AES-128-CBC+HMAC-SHA256"

# MicroPython on an ESP32 hands both to its accelerators. aesio is software on every chip.
_MARK = " (hardware)" if sys.platform == "esp32" else ""


def subjects(skip: "Skip") -> "Iterator[Subject]":
    library, sha256 = _aes_library(), _sha256()
    if library:
        _check_aes()
        operations = "encrypt_key", "encrypt_into", "decrypt_key", "decrypt_into"
        yield "AES-128-CBC", library + _MARK, operations, _prepare_aes
    else:
        skip("AES-128-CBC", "the firmware has no cryptolib or aesio")
    if not sha256:
        skip("SHA-256", "the firmware has none")
        skip(AES_HMAC, "the firmware has no SHA-256")
        return
    if sha256(b"abc").digest()[:8] != b"\xba\x78\x16\xbf\x8f\x01\xcf\xea":
        raise RuntimeError("SHA-256 gives a wrong answer")
    yield "SHA-256", "hashlib" + _MARK, ("hash", "update"), _prepare_sha256
    if not library and load("baselines").why_missing():
        skip(AES_HMAC, "neither the firmware's AES nor ascon_baselines is there")
        return
    aes = _prepare_aes if library else load("baselines").prepare
    prepare = load("aes_hmac").combine(aes, sha256)
    source = (library or "baseline C") + ", hashlib" + _MARK
    yield AES_HMAC, source, ("encrypt_into", "decrypt_into"), prepare


def _aes_library() -> "str | None":
    for name in ("cryptolib", "aesio"):
        try:
            __import__(name)
            return name
        except ImportError:
            pass
    return None


def _check_aes() -> None:
    name, _, _, plaintext, ciphertext = load("baselines").CIPHERS[0]
    for operation, given, expected in (
        ("encrypt_into", plaintext, ciphertext),
        ("decrypt_into", ciphertext, plaintext),
    ):
        function, _, out = _prepare_aes(name, operation, 16)
        function(given, out)
        if out != expected:
            raise RuntimeError("the firmware's AES gives a wrong answer")


def _prepare_aes(name: str, operation: str, size: int) -> "Call":
    key, iv = bytes(range(16)), bytes(16)
    is_aesio = _aes_library() == "aesio"
    new = __import__("aesio").AES if is_aesio else __import__("cryptolib").aes
    if operation == "context":
        return new, key, _CBC, iv
    if operation.endswith("_key"):
        if is_aesio:
            return new(key, _CBC, iv).rekey, key, iv
        return _set_cryptolib_key, new, getattr(new, operation[:7]), key, iv
    # The object is kept, so each message continues the last one's chain: AES at its cheapest.
    method = getattr(new(key, _CBC, iv), operation if is_aesio else operation[:7])
    return method, bytearray(size), bytearray(size)


def _set_cryptolib_key(new: "Any", method: "Any", key: bytes, iv: bytes) -> None:
    method(new(key, _CBC, iv), b"")  # cryptolib expands a key at its first use


def _sha256() -> "Any":
    try:
        import hashlib

        if hasattr(hashlib, "sha256"):
            return hashlib.sha256
        hashlib.new("sha256")  # CircuitPython has only this form, and may have only SHA-1
        return lambda data: hashlib.new("sha256", data)
    except (ImportError, AttributeError, ValueError):
        return None


def _prepare_sha256(name: str, operation: str, size: int) -> "Call":
    if operation == "update":
        return _sha256()(b"").update, bytearray(size)
    return _digest, _sha256(), bytearray(size)


def _digest(sha256: "Any", data: bytes) -> "Any":
    return sha256(data).digest()
