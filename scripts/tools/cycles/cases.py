"""The calls that are counted, and their right answers from independent implementations."""

import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from typing import Literal

from .build import ROOT

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


@dataclass(frozen=True)
class Case:
    """One call of ascon_crypt or ascon_hash, with KEY, NONCE and no associated data."""

    operation: Literal["encrypt", "decrypt", "hash"]
    variant: str
    size: int
    offset: int = 0  # of the input and the output from a word boundary

    @property
    def function(self) -> str:
        return "ascon_hash" if self.operation == "hash" else "ascon_crypt"

    @property
    def input(self) -> bytes:
        if self.operation == "decrypt":
            return _peer_answer(self.variant, self.size)
        return _message(self.size)

    @property
    def output(self) -> bytes:
        if self.operation == "decrypt":
            return _message(self.size)
        return _peer_answer(self.variant, self.size)


@dataclass(frozen=True)
class Count:
    output: bytes
    instructions: int
    cycles: int | None = None  # where there is a timing model


CASES = {
    "e16": Case("encrypt", "Ascon-AEAD128", 16),
    "e1024": Case("encrypt", "Ascon-AEAD128", 1024),
    "d1024": Case("decrypt", "Ascon-AEAD128", 1024),
    "h1024": Case("hash", "Ascon-Hash256", 1024),
    "e1024_128a": Case("encrypt", "Ascon-128a", 1024),
    "e1024_unaligned": Case("encrypt", "Ascon-AEAD128", 1024, offset=1),
}


def _message(size: int) -> bytes:
    return bytes(i % 251 for i in range(size))


# Each peer runs in a process of its own, because PyPI's ascon has our import name.
_PEERS = {
    "Ascon-AEAD128": "from Crypto.Cipher import Ascon\n"
    "answer = b''.join(Ascon.new(key, nonce=nonce).encrypt_and_digest(message))",
    "Ascon-Hash256": "from Crypto.Hash import AsconHash256\n"
    "answer = AsconHash256.new(message).digest()",
    "Ascon-128a": "import ascon; answer = ascon.encrypt(key, nonce, b'', message, 'Ascon-128a')",
}


@cache
def _peer_answer(variant: str, size: int) -> bytes:
    program = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'build/peers/ascon-pypi')!r})\n"
        f"key, nonce, message = {KEY!r}, {NONCE!r}, {_message(size)!r}\n"
        f"{_PEERS[variant]}\n"
        "sys.stdout.buffer.write(answer)"
    )
    return subprocess.check_output([sys.executable, "-c", program])
