"""The harness must pass on every failure, or no other test means anything."""

import struct

import pytest

import harness

pytestmark = pytest.mark.runtimes("cpython", "unix", "QEMU_M0", "xtensa")

OFFSET = 3


class Counter:
    def __init__(self, start):
        self.value = start + OFFSET


def packed(number):
    return struct.pack("<H", Counter(number).value)


def echo(*args, **keywords):
    return args, keywords


def test_literals_survive_the_round_trip(runtime):
    values = (bytes(range(256)), bytearray(b"\x04"), "é\n'", -5, None, [True, {"a": (1,)}])
    assert runtime.call(echo, *values, key=b"") == (values, {"key": b""})


@pytest.mark.runtimes("cpython", "unix", "QEMU_M0")
def test_a_function_takes_along_what_it_names(runtime):
    extra = 1

    def body(number):
        return packed(number + extra)

    assert runtime.call(body, 0x100) == b"\x04\x01"


def test_a_failed_remote_body_fails_the_test_and_shows_its_line(runtime):
    @harness.remote
    def body(number):
        print("so far so good")
        assert number == 2, "wrong number"

    body(runtime, number=2)
    with pytest.raises(harness.RemoteError, match="assert number == 2") as failure:
        body(runtime, number=1)
    assert failure.value.exception == "AssertionError: wrong number"
    assert failure.value.output == "so far so good\n"


def test_leaving_early_is_not_a_pass(runtime):
    def body():
        raise SystemExit

    with pytest.raises((harness.RuntimeFault, harness.RemoteError)):
        runtime.call(body)


def test_each_call_starts_afresh(runtime):
    assert runtime.exec("left = 1", "print(left)") == "1\n"
    with pytest.raises(harness.RemoteError, match="NameError"):
        runtime.exec("print(left)")


@pytest.mark.runtimes("unix", "QEMU_M0")
def test_a_hang_is_reported_and_the_next_call_works(runtime):
    with pytest.raises(harness.RuntimeFault, match="hung"):
        runtime.exec("import time\ntime.sleep(1000)", timeout=0.3)
    assert runtime.exec("print(1)") == "1\n"


@pytest.mark.runtimes("QEMU_M0")
def test_an_unaligned_load_faults_the_m0_and_the_next_call_works(runtime):
    load = "@micropython.viper\ndef load(at: int) -> int:\n return ptr32(at)[0]\n"
    runtime.exec(load + "load(0x20000004)")
    with pytest.raises(harness.RuntimeFault, match="HardFault at pc="):
        runtime.exec(load + "load(0x20000001)")
    assert runtime.exec("print(1)") == "1\n"


@pytest.mark.runtimes(*(name for name in harness.RUNTIMES if name.endswith("-stock")))
def test_a_stock_runtime_has_no_module(runtime):
    with pytest.raises(harness.RemoteError, match="ImportError"):
        runtime.exec("import ascon")


@pytest.mark.runtimes(*harness.EVERY_BUILD)
def test_each_runtime_holds_the_build_that_its_name_promises(runtime):
    def describe():
        import ascon

        return ascon.backend, getattr(ascon, "tuning", None), len(ascon.variants)

    expected = (runtime.tuning, 11) if runtime.profile == "full" else (None, 4)
    assert runtime.call(describe) == (runtime.backend, *expected)
