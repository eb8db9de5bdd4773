# Checks the ascon module on a board:  mpremote run scripts/selftest.py
#
# The last line is the verdict: "ascon selftest: PASS (...)" or "ascon selftest: FAIL (...)".
# It needs a 20 KiB heap and no module but ascon. What the compiler leaves strewn about that heap
# must not cut up the 8 KiB that a .mpy then needs in one piece. So this file has little code, a
# table as text, and comments in place of docstrings.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    import ascon

# A row for each published known-answer file, whose inputs are all runs of 00 01 02 ...
#   - the variant: Ascon-Hash256 comes first, since it makes the checksums
#   - the checksum of its answers, which the project's tests derive from the file's SHA-256
#   - the size of the key, and of the digest
#   - the first byte of the nonce, of the message, and of the associated data or customization
#   - how many sizes the last of those takes for each size of message
TABLE = """\
Ascon-Hash256 f8ea2305  0 32  0  0  0  1
Ascon-AEAD128 810666a6 16  0 16 32 48 33
Ascon-XOF128  ca688c58  0 64  0  0  0  1
Ascon-CXOF128 890fd929  0 64  0  0 16 33
Ascon-128     97df65d6 16  0  0  0  0 33
Ascon-128a    8991e8c8 16  0  0  0  0 33
Ascon-80pq    1604ec3b 20  0  0  0  0 33
Ascon-Hash    825dd063  0 32  0  0  0  1
Ascon-Hasha   802a9d82  0 32  0  0  0  1
Ascon-Xof     2af1f016  0 32  0  0  0  1
Ascon-Xofa    e74ab23f  0 32  0  0  0  1"""
BLOCK = bytearray(1031)


# The arguments of each case: five for ascon.encrypt, or four for ascon.hash. The buffers last until
# the next case, and move through every alignment.
def cases(row: str) -> "Iterator[Any]":
    variant, _, *numbers = row.split()
    key, digest, nonce, message, extra, sizes = map(int, numbers)
    for n in range(1025 if sizes == 1 else 1089):
        if n % 64 == 0:
            ramp = memoryview(BLOCK)[n // 64 % 8 :]
            for i in range(1024):
                ramp[i] = i & 255
        data = ramp[message:][: n // sizes]
        more = ramp[extra:][: n % sizes]
        if key:
            yield ramp[:key], ramp[nonce:][:16], more, data, variant
        else:
            yield data, variant, digest, more


def decrypt(case: "Any", sealed: "Any") -> bytes:
    key, nonce, data, _, variant = case
    return ascon.decrypt(key, nonce, data, sealed, variant)


def answer(case: "Any") -> bytes:
    if len(case) == 4:
        return ascon.hash(*case)
    out = memoryview(bytearray(56))[len(case[2]) % 8 :]
    out = out[: ascon.encrypt_into(out, *case)]
    if decrypt(case, out) != case[3]:
        raise RuntimeError("wrong decryption")
    return bytes(out)


def check(row: str) -> int:
    chain = b""
    count = 0
    for case in cases(row):
        result = answer(case)
        chain = ascon.hash(chain + result)
        count += 1
    if " %02x%02x%02x%02x " % tuple(chain[:4]) not in row:
        raise RuntimeError("wrong known answer")
    # A cipher must refuse its last tag with any bit flipped, alone or in two words.
    for bit in range(-128, 0) if len(case) == 5 else ():
        forged = bytearray(result)
        for byte in bit >> 3, bit >> 3 ^ 4:
            forged[byte] ^= 1 << bit % 8
            try:
                decrypt(case, forged)
            except ascon.InvalidTag:
                continue
            raise RuntimeError("forged tag accepted")
    print(count, "known answers ok")
    return count


def verdict() -> str:
    global ascon
    step = "import ascon"
    counts: list[int] = []
    try:
        import ascon

        for row in TABLE.split("\n"):
            step = row.split()[0]
            # Every build has the four variants of SP 800-232.
            if len(counts) < 4 or step in ascon.variants:
                print(step, end=": ")
                counts.append(check(row))
    except Exception as error:
        print()
        return "FAIL (%s: %s)" % (step, str(error) or repr(error))
    return "PASS (%d known answers, %d variants, backend %s)" % (
        sum(counts),
        len(counts),
        ascon.backend,
    )


if __name__ == "__main__":
    print("ascon selftest:", verdict())
