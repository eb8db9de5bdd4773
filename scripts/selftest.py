# Checks the ascon module on a board:  mpremote run scripts/selftest.py
#
# The last line is the verdict: "ascon selftest: PASS (...)" or "ascon selftest: FAIL (...)".
# It needs a 20 KiB heap and no module but ascon. Comments stand in for docstrings, which would
# take heap while the script compiles.
import gc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

try:
    gc.collect()
    import ascon

    IMPORT_ERROR = None
except Exception as error:
    IMPORT_ERROR = error

# The checksum of each published known-answer file's answers, which the project's tests derive
# from the files' SHA-256. Ascon-Hash256 makes the checksums, so it is checked first.
CHECKSUMS = (
    ("Ascon-Hash256", "f8ea23056d3b0c20"),
    ("Ascon-AEAD128", "810666a6dbdd99ed"),
    ("Ascon-XOF128", "ca688c588635c690"),
    ("Ascon-CXOF128", "890fd9294c81bf0b"),
    ("Ascon-128", "97df65d6c9e0d66c"),
    ("Ascon-128a", "8991e8c8f93655dd"),
    ("Ascon-80pq", "1604ec3b1f34d88f"),
    ("Ascon-Hash", "825dd06374347337"),
    ("Ascon-Hasha", "802a9d82d2ce3f52"),
    ("Ascon-Xof", "2af1f0167b25af89"),
    ("Ascon-Xofa", "e74ab23fbd7661db"),
)
CIPHERS = ("Ascon-AEAD128", "Ascon-128", "Ascon-128a", "Ascon-80pq")

# Every input of a known answer is a run of these bytes.
RAMP = memoryview(bytes(range(256)) * 4)


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise RuntimeError(failure)


def key_and_nonce(variant: str) -> tuple[memoryview, memoryview]:
    key = RAMP[: 20 if variant == "Ascon-80pq" else 16]
    return key, RAMP[16:32] if variant == "Ascon-AEAD128" else RAMP[:16]


# Each published case, in order: its message, and its associated data or customization.
def cases(variant: str) -> "Iterator[tuple[memoryview, memoryview]]":
    if variant in CIPHERS or variant == "Ascon-CXOF128":
        message = RAMP[32:] if variant == "Ascon-AEAD128" else RAMP
        extra = RAMP[{"Ascon-AEAD128": 48, "Ascon-CXOF128": 16}.get(variant, 0) :]
        for n in range(33 * 33):
            yield message[: n // 33], extra[: n % 33]
    else:
        for n in range(1025):
            yield RAMP[:n], RAMP[:0]


def digest_size(variant: str) -> int:
    return 64 if "XOF" in variant else 32


def answer(variant: str, message: memoryview, extra: memoryview) -> bytes:
    if variant not in CIPHERS:
        return ascon.hash(message, variant, digest_size(variant), extra)
    key, nonce = key_and_nonce(variant)
    sealed = ascon.encrypt(key, nonce, extra, message, variant)
    require(ascon.decrypt(key, nonce, extra, sealed, variant) == message, "wrong decryption")
    return sealed


def check_known_answers(variant: str, checksum: str) -> int:
    chain = b""
    count = 0
    for message, extra in cases(variant):
        chain = ascon.hash(chain + answer(variant, message, extra))
        count += 1
    require("%02x" * 8 % tuple(chain[:8]) == checksum, "wrong known answer")
    return count


# Flips each bit of the tag: alone, and with the same bit of each later word.
def check_forgeries(variant: str) -> None:
    key, nonce = key_and_nonce(variant)
    sealed = ascon.encrypt(key, nonce, None, RAMP[:5], variant)
    for first in range(128):
        for second in range(first, 128, 32):
            forged = bytearray(sealed)
            forged[5 + first // 8] ^= 1 << first % 8
            if second != first:
                forged[5 + second // 8] ^= 1 << second % 8
            try:
                ascon.decrypt(key, nonce, None, forged, variant)
            except ascon.InvalidTag:
                continue
            require(False, "forged tag accepted")


def check_unaligned(variant: str) -> None:
    size = len(key_and_nonce(variant)[0])
    for offset in range(1, 8):
        data = RAMP[offset : offset + 53]
        copy = bytes(data)  # The heap aligns it.
        if variant in CIPHERS:
            out = memoryview(bytearray(80))[8 - offset : 77 - offset]
            ascon.encrypt_into(out, data[:size], data[:16], data, data, variant)
            right = ascon.encrypt(copy[:size], copy[:16], copy, copy, variant) == out
            if right:
                ascon.decrypt_into(out, data[:size], data[:16], data, out, variant)
                right = copy == out[:53]
        else:
            right = ascon.hash(data, variant) == ascon.hash(copy, variant)
        require(right, "wrong result in an unaligned buffer")


def verdict() -> str:
    step = "import ascon"
    try:
        if IMPORT_ERROR:
            raise IMPORT_ERROR
        total = 0
        checked = 0
        for step, checksum in CHECKSUMS:
            # Every build has the four variants of SP 800-232.
            if checked < 4 or step in ascon.variants:
                print(step, end=": ")
                count = check_known_answers(step, checksum)
                check_unaligned(step)
                if step in CIPHERS:
                    check_forgeries(step)
                print(count, "known answers ok")
                total += count
                checked += 1
        summary = (total, checked, ascon.backend)
        return "PASS (%d known answers, %d variants, backend %s)" % summary
    except Exception as error:
        print()
        return "FAIL (" + step + ": " + (str(error) or repr(error)) + ")"


if __name__ == "__main__":
    print("ascon selftest:", verdict())
