"""AES-CBC and then HMAC-SHA256 of the IV and ciphertext: what it takes to do Ascon's job.

It is written to favour AES: the key schedule and HMAC's padded keys are ready, and the message
is whole blocks with no padding.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Any, Call, Prepare


class _Channel:
    def __init__(self, sha256: "Any", key: bytes, aes: "Call") -> None:
        key += bytes(64 - len(key))
        self.sha256 = sha256
        self.inner = bytes(byte ^ 0x36 for byte in key)
        self.outer = bytes(byte ^ 0x5C for byte in key)
        self.aes = aes

    def tag(self, iv: bytes, ciphertext: bytes) -> "Any":
        inner = self.sha256(self.inner)
        inner.update(iv)
        inner.update(ciphertext)
        outer = self.sha256(self.outer)
        outer.update(inner.digest())
        return outer.digest()

    def run_aes(self) -> None:
        call = self.aes
        if len(call) == 3:
            call[0](call[1], call[2])
        else:
            call[0](call[1], call[2], call[3], call[4])

    def seal(self, iv: bytes, ciphertext: bytes) -> "Any":
        self.run_aes()
        return self.tag(iv, ciphertext)

    def open(self, iv: bytes, ciphertext: bytes, tag: bytes) -> None:
        if self.tag(iv, ciphertext) != tag:
            raise ValueError("wrong tag")
        self.run_aes()


def combine(prepare_aes: "Prepare", sha256: "Any") -> "Prepare":
    tag = _Channel(sha256, b"\x0b" * 20, ()).tag(b"Hi ", b"There")  # RFC 4231, case 1
    if tag[:8] != b"\xb0\x34\x4c\x61\xd8\xdb\x38\x53":
        raise RuntimeError("HMAC-SHA256 gives a wrong answer")

    def prepare(name: str, operation: str, size: int) -> "Call":
        aes = prepare_aes("AES-128-CBC", operation, size)
        # The firmware's AES takes (data, out), and the baseline (out, schedule, iv, data).
        data, out = aes[1:] if len(aes) == 3 else (aes[4], aes[1])
        channel, iv = _Channel(sha256, bytes(32), aes), bytes(16)
        if operation == "encrypt_into":
            return channel.seal, iv, out
        return channel.open, iv, data, channel.tag(iv, data)

    return prepare
