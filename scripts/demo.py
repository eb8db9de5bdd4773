# A short tour of the module, which `make demo` runs:  micropython scripts/demo.py FILE
import gc
import os
import sys
import time

import ascon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

CHUNK = 4096


def measured(step: "Callable[[], Result]") -> "tuple[Result, str]":
    """Run a step with the collector off, so that every byte that it allocates is counted."""
    gc.collect()
    gc.disable()
    heap = gc.mem_alloc()  # type: ignore[attr-defined]
    start = time.ticks_us()  # type: ignore[attr-defined]
    result = step()
    end = time.ticks_us()  # type: ignore[attr-defined]
    heap = gc.mem_alloc() - heap  # type: ignore[attr-defined]
    gc.enable()
    elapsed = time.ticks_diff(end, start)  # type: ignore[attr-defined]
    return result, "{} us, {} bytes of heap".format(elapsed, heap)


def show(title: str, cost: str, detail: object) -> None:
    print("\n{} ({})\n    {}".format(title, cost, detail))


def seal_a_reading() -> None:
    key, nonce = os.urandom(16), os.urandom(16)
    header, reading = b"greenhouse", b'{"celsius": 21.5}'

    sealed, cost = measured(lambda: ascon.encrypt(key, nonce, header, reading))
    show("Encrypt " + reading.decode(), cost, sealed[:-16].hex() + ", tag " + sealed[-16:].hex())

    opened, cost = measured(lambda: ascon.decrypt(key, nonce, header, sealed))
    show("Decrypt it", cost, opened.decode())

    # In a stream cipher without a tag, this would turn 21.5 into 31.5 unnoticed.
    tampered = bytearray(sealed)
    tampered[reading.index(b"2")] ^= 1

    def open_tampered() -> ascon.InvalidTag:
        try:
            ascon.decrypt(key, nonce, header, tampered)
        except ascon.InvalidTag as refusal:
            return refusal
        sys.exit("A tampered reading was accepted.")

    refusal, cost = measured(open_tampered)
    show("Flip one bit and decrypt again", cost, "refused: " + repr(refusal))


def hash_a_file(path: str) -> None:
    chunk = bytearray(CHUNK)

    def digest() -> str:
        hasher = ascon.Hash()
        with open(path, "rb") as file:
            while size := file.readinto(chunk):
                hasher.update(chunk if size == CHUNK else memoryview(chunk)[:size])
        return hasher.hexdigest()

    result, cost = measured(digest)
    show("Hash {}, {} bytes, in chunks of {}".format(path, os.stat(path)[6], CHUNK), cost, result)


if __name__ == "__main__":
    firmware = ".".join(str(part) for part in sys.implementation.version[:3])
    print(
        "ascon {} on MicroPython {}, backend {}".format(ascon.__version__, firmware, ascon.backend)
    )
    seal_a_reading()
    hash_a_file(sys.argv[-1])
    print("\nTry it yourself with `make repl`.")
