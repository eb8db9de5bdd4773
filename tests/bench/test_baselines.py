"""The C ciphers that Ascon is compared with."""

import random
import subprocess

import pytest
from Crypto.Cipher import AES

import harness

EVERY_CPU = pytest.mark.runtimes("unix", "unix-32", "unix-mpy", "QEMU_M0", "QEMU_M4", "xtensa-mpy")


def in_both_directions(schedule_size, key, iv, plaintext):
    """The ciphertext, and what decrypting that in place gives."""
    import ascon_baselines

    schedule, key, iv = bytearray(schedule_size), bytearray(key), bytearray(iv)
    out = bytearray(len(plaintext))
    ascon_baselines.encrypt_key(schedule, key)
    ascon_baselines.encrypt_into(out, schedule, iv, bytearray(plaintext))
    ciphertext = bytes(out)
    ascon_baselines.decrypt_key(schedule, key)
    ascon_baselines.decrypt_into(out, schedule, iv, out)
    return ciphertext, bytes(out)


@EVERY_CPU
def test_aes_agrees_with_pycryptodome(runtime):
    key, iv, plaintext = map(random.Random(1).randbytes, (16, 16, 256))
    expected = AES.new(key, AES.MODE_CBC, iv).encrypt(plaintext)
    assert runtime.call(in_both_directions, 176, key, iv, plaintext) == (expected, plaintext)


@EVERY_CPU
@pytest.mark.parametrize(
    ("key_size", "plaintext", "ciphertext"),
    [
        (16, "6c617669757165207469206564616d20", "a65d9851797832657860fedf5c570d18"),
        (24, "726148206665696843206f7420746e65", "1be4cf3a13135566f9bc185de03c1886"),
        (32, "65736f6874206e49202e72656e6f6f70", "4109010405c0f53e4eeeb48d9c188f43"),
    ],
)
def test_speck_chains_its_published_vector(runtime, key_size, plaintext, ciphertext):
    plaintext, ciphertext = (bytes.fromhex(text)[::-1] for text in (plaintext, ciphertext))
    iv = bytes(range(100, 116))
    # Chaining turns each of these blocks into the published plaintext.
    message = bytes(a ^ b for a, b in zip(plaintext * 3, iv + ciphertext * 2))
    results = runtime.call(in_both_directions, 240 + key_size, bytes(range(key_size)), iv, message)
    assert results == (ciphertext * 3, message)


@pytest.mark.runtimes("unix", "QEMU_M0")
@harness.remote
def test_a_buffer_of_the_wrong_size_or_alignment_is_refused():
    from ascon_baselines import encrypt_into, encrypt_key

    block, schedule = bytearray(16), bytearray(176)
    for function, arguments in (
        (encrypt_key, (bytearray(172), block)),
        (encrypt_key, (bytearray(260), block)),
        (encrypt_key, (bytearray(272), block)),
        (encrypt_key, (schedule, bytearray(32))),
        (encrypt_into, (block, bytearray(16), block, block)),
        (encrypt_into, (block, schedule, bytearray(12), block)),
        (encrypt_into, (block, schedule, block, bytearray(12))),
        (encrypt_into, (block, schedule, block, bytearray(32))),
        (encrypt_into, (block, schedule, block, memoryview(bytearray(17))[1:])),
    ):
        try:
            function(*arguments)
        except ValueError:
            continue
        raise AssertionError([len(argument) for argument in arguments])
    assert block == bytes(16)


@pytest.mark.parametrize(("switch", "count"), [([], 0), (["ASCON_BASELINES=1"], 3)])
def test_a_firmware_has_them_only_if_it_asks(switch, count):
    rule = "--eval=list: ; @echo $(SRC_USERMOD_C) $(SRC_USERMOD_LIB_C)"
    fragment = harness.ROOT / "native" / "baselines" / "micropython.mk"
    command = ["make", "--silent", "-f", fragment, rule, *switch, "list"]
    assert len(subprocess.check_output(command, env={"PATH": "/usr/bin:/bin"}).split()) == count
