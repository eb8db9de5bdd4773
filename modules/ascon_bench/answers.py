"""One published known answer for each variant: wrong code is not worth timing."""

import ascon

# Bytes 28 to 35, which span ciphertext and tag, of case 1089 in each known-answer file.
_CIPHERS = {
    "Ascon-AEAD128": b"\x61\x3e\xe9\xcd\xfd\x19\x17\x50",
    "Ascon-128": b"\x15\xe3\x02\x70\x27\x9b\xf6\xa6",
    "Ascon-128a": b"\x92\x1d\xd8\x8e\x2a\xdd\xdf\xbb",
    "Ascon-80pq": b"\xa8\xed\xb5\xa0\x07\x82\xa9\x4c",
}

# The first 8 bytes for the message 00 01 ... 1f.
_HASHES = {
    "Ascon-Hash256": b"\xbd\x9d\x3d\x60\xa6\x6b\x53\x86",
    "Ascon-XOF128": b"\x2e\x5f\x34\x03\xf4\x17\x14\x71",
    "Ascon-CXOF128": b"\x71\xf8\x12\x32\x1c\xd5\x4e\x2d",
    "Ascon-Hash": b"\x2a\x4f\x6f\x2b\x6b\x3e\xc2\xa6",
    "Ascon-Hasha": b"\x32\x37\xcb\xcc\x61\x7a\x25\x50",
    "Ascon-Xof": b"\x0b\x8e\x32\x5b\x9b\xbf\x1b\xb4",
    "Ascon-Xofa": b"\x42\x04\x7a\xea\x03\x11\x15\xf8",
}


def check_variants() -> None:
    if not hasattr(ascon, "variants"):
        raise ImportError("another module named ascon hides the native one")
    for variant in ascon.variants:
        if variant in _CIPHERS:
            right = _cipher_is_right(variant)
        else:
            right = ascon.hash(bytes(range(32)), variant)[:8] == _HASHES[variant]
        if not right:
            raise RuntimeError(variant + " gives a wrong answer")


def _cipher_is_right(variant: str) -> bool:
    step = 16 if variant == "Ascon-AEAD128" else 0
    key = bytes(range(20 if variant == "Ascon-80pq" else 16))
    nonce = bytes(range(step, step + 16))
    message = bytes(range(2 * step, 2 * step + 32))
    header = bytes(range(3 * step, 3 * step + 32))
    sealed = ascon.encrypt(key, nonce, header, message, variant)
    return (
        sealed[28:36] == _CIPHERS[variant]
        and ascon.decrypt(key, nonce, header, sealed, variant) == message
    )
