"""What a call from Python adds to the C call. The boards' clocks count instructions."""

import pytest

# The matching row of cycles.json, and the most that the binding and the interpreter may add.
LIMITS = {"QEMU_M0": ("m0plus-size", 1100), "QEMU_M4": ("m4-size", 900)}


def instructions_per_call():
    import time

    import ascon
    import machine

    encrypt_into, calls = ascon.encrypt_into, 1000
    out, key, nonce, message = bytearray(32), bytes(16), bytearray(16), bytes(16)
    start = time.ticks_us()
    for _ in range(calls):
        pass
    middle = time.ticks_us()
    for _ in range(calls):
        encrypt_into(out, key, nonce, b"", message)
    elapsed = time.ticks_diff(time.ticks_us(), middle) - time.ticks_diff(middle, start)
    return elapsed * machine.freq() // 1_000_000 // calls


@pytest.mark.runtimes(*LIMITS)
def test_encrypt_into_adds_little_to_the_c_call(runtime, counted):
    row, limit = LIMITS[runtime.name]
    added = runtime.call(instructions_per_call) - counted[row]["instructions"]["e16"]
    print(f"{runtime.name}: {added} instructions")
    assert 0 < added <= limit
